#include "tlm/graphics/outline.hpp"

#include <cmath>

namespace warploom::graphics {
namespace {

// Inside lies to its left.
Edge edgeThrough(Position from, Position to) {
  Edge edge{from.y - to.y, to.x - from.x};
  const bool isTopOrLeft = edge.perX > 0 || (edge.perX == 0 && edge.perY < 0);
  edge.atOrigin = -edge.at(from.x, from.y) - (isTopOrLeft ? 0 : 1);
  return edge;
}

}  // namespace

void Outliner::triangle(Shape& shape, Position a, Position b, Position c) const {
  std::array corners{a, b, c};
  polygon(shape, corners);
}

void Outliner::line(Shape& shape, Position from, Position to) const {
  shape.bounds = {};
  if (from.x == to.x && from.y == to.y) return;
  if (samples_ == 1) return thinLine(shape, from, to);

  const auto dx = static_cast<double>(to.x - from.x);
  const auto dy = static_cast<double>(to.y - from.y);
  const double scale = (1 << (bits_ - 1)) / std::sqrt(dx * dx + dy * dy);
  const Position side{std::llround(-dy * scale), std::llround(dx * scale)};
  std::array<Position, 4> corners{{{from.x - side.x, from.y - side.y},
                                   {to.x - side.x, to.y - side.y},
                                   {to.x + side.x, to.y + side.y},
                                   {from.x + side.x, from.y + side.y}}};
  polygon(shape, corners);
}

void Outliner::point(Shape& shape, Position centre, float size) const {
  const std::int64_t half = std::llround(sideOfPoint(size) * (1 << (bits_ - 1)));
  std::array<Position, 4> corners{{{centre.x - half, centre.y - half},
                                   {centre.x + half, centre.y - half},
                                   {centre.x + half, centre.y + half},
                                   {centre.x - half, centre.y + half}}};
  polygon(shape, corners);
}

void Outliner::polygon(Shape& shape, std::span<Position> corners) const {
  shape.bounds = {};
  const std::int64_t area = areaOf(corners[0], corners[1], corners[2]);
  if (area == 0) return;
  if (area < 0) std::ranges::reverse(corners);
  bound(shape, corners);
  shape.edges.clear();
  for (std::size_t i = 0; i < corners.size(); ++i)
    shape.edges.push_back(edgeThrough(corners[i], corners[(i + 1) % corners.size()]));
}

// One pixel for each step along the longer axis. An end that lies in a pixel's diamond counts as
// that pixel's centre: the first end's pixel is drawn, and the last end's is not.
void Outliner::thinLine(Shape& shape, Position from, Position to) const {
  const std::int64_t half = 1 << (bits_ - 1);
  const bool isFlat = std::abs(to.x - from.x) >= std::abs(to.y - from.y);
  const auto along = [&](Position end) {
    const Position centre{(end.x & -2 * half) + half, (end.y & -2 * half) + half};
    const bool isInDiamond = std::abs(end.x - centre.x) + std::abs(end.y - centre.y) < half;
    const Position counted = isInDiamond ? centre : end;
    return isFlat ? counted.x : counted.y;
  };
  const std::int64_t direction = (isFlat ? to.x > from.x : to.y > from.y) ? 1 : -1;
  const Position forwards{isFlat ? direction : 0, isFlat ? 0 : direction};
  const Position side{-forwards.y * half, forwards.x * half};

  shape.edges = {{forwards.x, forwards.y, -direction * along(from)},
                 {-forwards.x, -forwards.y, direction * along(to) - 1},
                 edgeThrough({from.x - side.x, from.y - side.y}, {to.x - side.x, to.y - side.y}),
                 edgeThrough({to.x + side.x, to.y + side.y}, {from.x + side.x, from.y + side.y})};
  const std::array<Position, 2> extent{
      {{std::min(from.x, to.x) - 2 * half, std::min(from.y, to.y) - 2 * half},
       {std::max(from.x, to.x) + 2 * half, std::max(from.y, to.y) + 2 * half}}};
  bound(shape, extent);
}

void Outliner::bound(Shape& shape, std::span<const Position> corners) const {
  const std::int64_t pixel = 1 << bits_;
  const std::int64_t margin = samples_ == 1 ? pixel / 2 : pixel / 8;  // from a side to a sample
  const auto first = [&](std::int64_t low) {
    return static_cast<int>((low + margin - 1) >> bits_);
  };
  const auto end = [&](std::int64_t high) {
    return static_cast<int>((high - margin) >> bits_) + 1;
  };
  const auto [left, right] = std::ranges::minmax(corners, {}, &Position::x);
  const auto [bottom, top] = std::ranges::minmax(corners, {}, &Position::y);
  shape.bounds = screen_ & Rectangle{first(left.x), first(bottom.y), end(right.x), end(top.y)};
  shape.subpixelBits = bits_;
}

}  // namespace warploom::graphics
