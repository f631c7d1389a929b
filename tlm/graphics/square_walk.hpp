#pragma once

#include <optional>

#include "tlm/graphics/shape.hpp"

namespace warploom::graphics {

// The aligned squares within an area that a shape may touch, row by row.
class SquareWalk {
 public:
  SquareWalk() = default;
  SquareWalk(const Shape& shape, const Rectangle& area, int side)
      : shape_(&shape),
        area_(area & shape.bounds),
        side_(side),
        x_(area_.left / side * side),
        y_(area_.isEmpty() ? area_.top : area_.bottom / side * side) {}

  [[nodiscard]] bool isOver() const { return y_ >= area_.top; }
  // Cut to the area and to the shape's bounds.
  std::optional<Rectangle> next() {
    while (y_ < area_.top) {
      const Rectangle square = Rectangle::square(x_, y_, side_) & area_;
      x_ += side_;
      if (x_ >= area_.right) {
        x_ = area_.left / side_ * side_;
        y_ += side_;
      }
      if (shape_->mayTouch(square)) return square;
    }
    return std::nullopt;
  }

 private:
  const Shape* shape_ = nullptr;
  Rectangle area_;
  int side_ = 1;
  int x_ = 0;
  int y_ = 0;
};

}  // namespace warploom::graphics
