// What a tex instruction's coordinate registers mean for each shape.
#pragma once

#include <bit>
#include <cmath>

#include "tlm/isa/lanes/lanes.hpp"

namespace warploom::isa {

using LaneCoordinates = std::array<std::uint32_t, 4>;
using WarpCoordinates = std::array<LaneCoordinates, kMaxLanes>;

inline constexpr unsigned kLevelCoordinate = 3;  // or the bias
inline constexpr unsigned kQuadLanes = 4;
inline constexpr unsigned kCubeFaces = 6;

constexpr unsigned firstLaneOfQuad(unsigned lane) {
  return lane / kQuadLanes * kQuadLanes;
}

constexpr bool isCubemap(Shape shape) {
  return shape == Shape::Cube || shape == Shape::Cubes;
}

// Those along which texels can be blended.
constexpr unsigned axesOf(Shape shape) {
  if (shape == Shape::Line || shape == Shape::Lines) return 1;
  return shape == Shape::Volume ? 3 : 2;
}

inline double realOf(std::uint32_t bits) {
  return std::bit_cast<float>(bits);
}

// The axis whose faces a direction points at.
inline unsigned majorAxis(const LaneCoordinates& direction) {
  const auto length = [&](unsigned axis) { return std::abs(realOf(direction[axis])); };
  if (length(0) > length(1) && length(0) > length(2)) return 0;
  return length(1) > length(2) ? 1 : 2;
}

}  // namespace warploom::isa
