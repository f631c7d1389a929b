#pragma once

#include <cstdint>
#include <limits>

namespace warploom {

// The number of a clock edge; edge 0 is at time zero.
using Cycle = std::uint64_t;
inline constexpr Cycle kNever = std::numeric_limits<Cycle>::max();

// Unlike std::min and std::max of a list, these need no loop.
template <class... Cycles>
constexpr Cycle earliest(Cycle first, Cycles... others) {
  ((first = others < first ? others : first), ...);
  return first;
}
template <class... Cycles>
constexpr Cycle latest(Cycle first, Cycles... others) {
  ((first = others > first ? others : first), ...);
  return first;
}

template <class Integer>
constexpr Integer divideRoundingUp(Integer value, Integer divisor) {
  return (value + divisor - 1) / divisor;
}

}  // namespace warploom
