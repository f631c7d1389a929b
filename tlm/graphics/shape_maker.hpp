#pragma once

#include "tlm/graphics/clipper.hpp"
#include "tlm/graphics/outline.hpp"
#include "tlm/graphics/primitives.hpp"

namespace warploom::graphics {

// What setup computes: it clips a primitive, puts it on the screen, culls it, and finds the planes
// of its depth and varyings.
class ShapeMaker {
 public:
  using Shapes = boost::container::static_vector<Ref<Shape>, Polygon::static_capacity>;

  // Sorting into tiles needs no planes.
  ShapeMaker(const WlRenderPacket& frame, unsigned subpixelBits, bool findsPlanes,
             Pool<Shape>& pool);

  // Appends none if it is culled, and several for a triangle that clipping gave more corners.
  // Returns whether it was clipped.
  bool make(const PrimitiveBatch& batch, const Corners& corners, Shapes& shapes) const;

 private:
  struct Vertex {
    Position position;
    double depth = 0;
    double inverseW = 0;
    std::array<double, 3> weights{};
  };
  using Sources = std::array<const std::uint32_t*, 3>;

  [[nodiscard]] Vertex project(const ClipVertex& vertex) const;
  void add(const Draw& draw, const Sources& sources, std::span<const Vertex> vertices,
           Shapes& shapes) const;
  void findPlanes(Shape& shape, const Sources& sources, std::span<const Vertex> vertices) const;

  std::array<double, 2> size_;
  double pixel_;  // in fixed point
  bool findsPlanes_;
  Clipper clipper_;
  Outliner outliner_;
  Pool<Shape>& pool_;
};

}  // namespace warploom::graphics
