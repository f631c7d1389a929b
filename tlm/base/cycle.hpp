#pragma once

#include <cstdint>
#include <limits>

namespace warploom {

// The number of a clock edge; edge 0 is at time zero.
using Cycle = std::uint64_t;
inline constexpr Cycle kNever = std::numeric_limits<Cycle>::max();

template <class Integer>
constexpr Integer divideRoundingUp(Integer value, Integer divisor) {
  return (value + divisor - 1) / divisor;
}

}  // namespace warploom
