// The edges of a triangle, a line or a point. A sample on an edge belongs to the shape if that is a
// left edge, or a level one at its top.
#pragma once

#include "tlm/graphics/shape.hpp"

namespace warploom::graphics {

// On the screen, in fixed point.
struct Position {
  std::int64_t x = 0, y = 0;
};

// Twice the area; positive if the corners run anticlockwise.
inline std::int64_t areaOf(Position a, Position b, Position c) {
  return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

// Each sets a shape's edges and its bounds, which are left empty if it can cover no sample.
class Outliner {
 public:
  Outliner(const Rectangle& screen, unsigned samples, unsigned subpixelBits)
      : screen_(screen), samples_(samples), bits_(subpixelBits) {}

  void triangle(Shape& shape, Position a, Position b, Position c) const;
  // One pixel wide: by OpenGL's diamond-exit rule, or with several samples a rectangle.
  void line(Shape& shape, Position from, Position to) const;
  void point(Shape& shape, Position centre, float size) const;

  static double sideOfPoint(float size) { return size >= 1 ? std::min(size, 255.0F) : 1; }

 private:
  void polygon(Shape& shape, std::span<Position> corners) const;
  void thinLine(Shape& shape, Position from, Position to) const;
  void bound(Shape& shape, std::span<const Position> corners) const;

  Rectangle screen_;
  unsigned samples_;
  unsigned bits_;
};

}  // namespace warploom::graphics
