#pragma once

#include <cstdint>
#include <vector>

#include "toolchain/codegen/bundles.hpp"

namespace warploom::toolchain::ir {

// Which registers, or spill slots, are taken at which positions: a row of bits for each.
class OccupancyMap {
 public:
  explicit OccupancyMap(Position positions) : rowWords_(positions / 64 + 1) {}

  [[nodiscard]] unsigned used() const { return static_cast<unsigned>(rows_.size()); }
  [[nodiscard]] bool fits(const Bundle& bundle, unsigned first) const;
  // There is always one, if only above all that are used.
  [[nodiscard]] unsigned lowestFit(const Bundle& bundle) const;
  void take(const Bundle& bundle, unsigned first);

 private:
  std::size_t rowWords_;
  std::vector<std::vector<std::uint64_t>> rows_;
};

}  // namespace warploom::toolchain::ir
