#pragma once

#include <array>
#include <cstdint>

#include "tlm/isa/instruction.hpp"

namespace warploom::rtl {

// The warp instructions that reached SPs of RTL.
struct Coverage {
  std::uint64_t operations = 0;   // that came out of the RTL as they should
  std::uint64_t activeLanes = 0;  // of those
  std::array<std::uint64_t, static_cast<std::size_t>(isa::Opcode::Count)> uncovered{};
  bool hasFailed = false;
};

}  // namespace warploom::rtl
