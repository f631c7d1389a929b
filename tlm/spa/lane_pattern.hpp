#pragma once

#include "tlm/isa/warp/access.hpp"

namespace warploom {

// The two commonest patterns of addresses, for which no rule need look at each lane. In both, the
// active lanes are the first ones.
enum class LanePattern : std::uint8_t { Other, Uniform, UnitStride };

inline LanePattern patternOf(const isa::Access& access) {
  if ((access.mask & (access.mask + 1)) != 0) return LanePattern::Other;
  if (access.mask <= 1) return access.mask == 0 ? LanePattern::Other : LanePattern::Uniform;
  if (access.layout == isa::Layout::Uniform) return LanePattern::Uniform;
  if (access.layout == isa::Layout::UnitStride) return LanePattern::UnitStride;
  if (access.layout == isa::Layout::Near) return LanePattern::Other;
  const unsigned lanes = std::countr_one(access.mask);
  const std::uint64_t step = access.address[1] - access.address[0];
  if (step != 0 && step != isa::bytesOf(access.type)) return LanePattern::Other;
  std::uint64_t deviation = 0;
  for (std::size_t lane = 1; lane < lanes; ++lane)
    deviation |= access.address[lane] - access.address[lane - 1] - step;
  if (deviation != 0) return LanePattern::Other;
  return step == 0 ? LanePattern::Uniform : LanePattern::UnitStride;
}

}  // namespace warploom
