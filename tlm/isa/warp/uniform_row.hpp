#pragma once

#include <array>
#include <cstdint>

#include "tlm/isa/lanes/row_moves.hpp"

namespace warploom::isa {

// A value that all lanes share, spread over a row. Most stay the same for a whole launch, so the
// row is rarely written.
class alignas(64) UniformRow {
 public:
  // Valid until the next call.
  const std::uint32_t* of(std::uint32_t value) {
    if (words_.front() != value) rowMoves().fill(words_.data(), value, kMaxLanes);
    return words_.data();
  }

 private:
  std::array<std::uint32_t, kMaxLanes> words_{};
};

}  // namespace warploom::isa
