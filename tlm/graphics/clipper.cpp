#include "tlm/graphics/clipper.hpp"

#include <algorithm>
#include <cmath>

namespace warploom::graphics {
namespace {

constexpr unsigned kPlanes = 6;
using Limits = std::array<double, 3>;

// Negative outside. The planes of z come first, so that the others see no vertex behind the eye.
double distance(const ClipVertex& vertex, unsigned plane, const Limits& limits) {
  const unsigned axis = 2 - plane / 2;
  const double coordinate = vertex.position[axis];
  return limits[axis] * vertex.position[3] + (plane % 2 == 0 ? coordinate : -coordinate);
}

unsigned planesOutside(const ClipVertex& vertex, const Limits& limits) {
  unsigned planes = 0;
  for (unsigned plane = 0; plane < kPlanes; ++plane)
    planes |= (distance(vertex, plane, limits) < 0 ? 1U : 0U) << plane;
  return planes;
}

// Always from the inside, so that the direction of the edge does not matter.
ClipVertex crossing(const ClipVertex& inside, const ClipVertex& outside, unsigned plane,
                    const Limits& limits) {
  const double near = distance(inside, plane, limits);
  const double share = near / (near - distance(outside, plane, limits));
  ClipVertex vertex;
  const auto mix = [&](double from, double to) { return from + share * (to - from); };
  std::ranges::transform(inside.position, outside.position, vertex.position.begin(), mix);
  std::ranges::transform(inside.weights, outside.weights, vertex.weights.begin(), mix);
  return vertex;
}

void cutLine(Polygon& line, unsigned plane, const Limits& limits) {
  const bool keepsFirst = distance(line[0], plane, limits) >= 0;
  const bool keepsSecond = distance(line[1], plane, limits) >= 0;
  if (!keepsFirst && !keepsSecond) {
    line.clear();
  } else if (!keepsFirst) {
    line[0] = crossing(line[1], line[0], plane, limits);
  } else if (!keepsSecond) {
    line[1] = crossing(line[0], line[1], plane, limits);
  }
}

void cutPolygon(Polygon& polygon, unsigned plane, const Limits& limits) {
  Polygon kept;
  for (std::size_t i = 0; i < polygon.size() && kept.size() + 2 <= Polygon::static_capacity; ++i) {
    const ClipVertex& from = polygon[i];
    const ClipVertex& to = polygon[(i + 1) % polygon.size()];
    const bool isInside = distance(from, plane, limits) >= 0;
    if (isInside) kept.push_back(from);
    if (isInside == (distance(to, plane, limits) >= 0)) continue;
    kept.push_back(isInside ? crossing(from, to, plane, limits)
                            : crossing(to, from, plane, limits));
  }
  polygon = kept;
}

}  // namespace

Clipper::Outcome Clipper::clip(Polygon& polygon) const {
  unsigned unseen = (1U << kPlanes) - 1;
  unsigned crossed = 0;
  for (const ClipVertex& vertex : polygon) {
    const auto& [x, y, z, w] = vertex.position;
    if (!std::isfinite(x + y + z + w)) return Outcome::Outside;
    unseen &= planesOutside(vertex, {1, 1, 1});
    crossed |= planesOutside(vertex, guard_);
  }
  if (unseen != 0) return Outcome::Outside;

  const std::size_t corners = polygon.size();
  for (unsigned plane = 0; crossed != 0 && plane < kPlanes; ++plane) {
    (corners == 2 ? cutLine : cutPolygon)(polygon, plane, guard_);
    if (polygon.size() < corners) return Outcome::Outside;
  }
  // What is left lies in front of the eye, or at it.
  if (std::ranges::any_of(polygon, [](const ClipVertex& each) { return each.position[3] <= 0; }))
    return Outcome::Outside;
  return crossed != 0 ? Outcome::Cut : Outcome::Inside;
}

}  // namespace warploom::graphics
