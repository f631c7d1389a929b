#include "tlm/graphics/shape_maker.hpp"

#include <bit>
#include <cmath>
#include <functional>

namespace warploom::graphics {
namespace {

using Plane = std::array<double, 3>;  // at the origin, for each pixel across, and for each up

float floatAt(const std::uint32_t* vertex, unsigned word) {
  return std::bit_cast<float>(vertex[word]);
}

float pointSizeOf(const Draw& draw, const std::uint32_t* vertex) {
  return draw.shaderHas(WL_SHADER_POINT_SIZE) ? floatAt(vertex, draw.rasterWords - 1) : 1;
}

WlPlane rounded(const Plane& plane) {
  return {static_cast<float>(plane[0]), static_cast<float>(plane[1]), static_cast<float>(plane[2])};
}

// Gives the plane through values at one, two or three places. Across a line it is level.
class PlaneFitter {
 public:
  struct Place {
    double x = 0, y = 0;  // pixels from the origin
  };

  explicit PlaneFitter(std::span<const Place> places) : first_(places[0]) {
    if (places.size() == 1) return;
    const Place b{places[1].x - first_.x, places[1].y - first_.y};
    if (places.size() == 2) {
      const double square = b.x * b.x + b.y * b.y;
      slopes_[0] = {b.x / square, b.y / square};
      return;
    }
    const Place c{places[2].x - first_.x, places[2].y - first_.y};
    const double area = b.x * c.y - b.y * c.x;
    slopes_ = {{{c.y / area, -c.x / area}, {-b.y / area, b.x / area}}};
  }

  [[nodiscard]] Plane through(const std::array<double, 3>& values) const {
    const double second = values[1] - values[0];
    const double third = values[2] - values[0];
    const double perX = second * slopes_[0].x + third * slopes_[1].x;
    const double perY = second * slopes_[0].y + third * slopes_[1].y;
    return {values[0] - perX * first_.x - perY * first_.y, perX, perY};
  }

 private:
  Place first_;
  std::array<Place, 2> slopes_{};  // of the second and the third vertex's share
};

}  // namespace

ShapeMaker::ShapeMaker(const WlRenderPacket& frame, unsigned subpixelBits, bool findsPlanes,
                       Pool<Shape>& pool)
    : size_{static_cast<double>(frame.width), static_cast<double>(frame.height)},
      pixel_(1 << subpixelBits),
      findsPlanes_(findsPlanes),
      clipper_(frame.width, frame.height),
      outliner_({0, 0, static_cast<int>(frame.width), static_cast<int>(frame.height)},
                frame.samples, subpixelBits),
      pool_(pool) {}

bool ShapeMaker::make(const PrimitiveBatch& batch, const Corners& corners, Shapes& shapes) const {
  const Draw& draw = *batch.draw;
  Sources sources{};
  Polygon polygon(draw.rasterCorners);
  for (unsigned corner = 0; corner < draw.rasterCorners; ++corner) {
    sources[corner] = batch.vertex(corners[corner]);
    for (unsigned i = 0; i < kPositionWords; ++i)
      polygon[corner].position[i] = floatAt(sources[corner], i);
    polygon[corner].weights[corner] = 1;
  }
  const Clipper::Outcome outcome = clipper_.clip(polygon);
  if (outcome == Clipper::Outcome::Outside) return false;

  std::array<Vertex, 3> vertices;
  for (std::size_t i = 0; i < polygon.size(); ++i) {
    if (i >= vertices.size()) vertices[1] = vertices[2];  // the next triangle of a fan
    vertices[std::min<std::size_t>(i, 2)] = project(polygon[i]);
    if (i + 1 >= draw.rasterCorners)
      add(draw, sources, std::span(vertices).first(draw.rasterCorners), shapes);
  }
  return outcome == Clipper::Outcome::Cut;
}

ShapeMaker::Vertex ShapeMaker::project(const ClipVertex& vertex) const {
  const double inverseW = 1 / vertex.position[3];
  // Clipping has seen to the range, but for its own rounding.
  const auto onScreen = [&](unsigned axis) {
    const double fromCentre = std::clamp(vertex.position[axis] * inverseW * size_[axis] / 2,
                                         -Clipper::kGuardPixels, Clipper::kGuardPixels);
    return static_cast<std::int64_t>(std::floor((fromCentre + size_[axis] / 2) * pixel_ + 0.5));
  };
  return {{onScreen(0), onScreen(1)},
          std::clamp((vertex.position[2] * inverseW + 1) / 2, 0.0, 1.0),
          inverseW,
          vertex.weights};
}

void ShapeMaker::add(const Draw& draw, const Sources& sources, std::span<const Vertex> vertices,
                     Shapes& shapes) const {
  bool isFrontFacing = true;
  if (vertices.size() == 3) {
    const std::int64_t area =
        areaOf(vertices[0].position, vertices[1].position, vertices[2].position);
    isFrontFacing = (area < 0) == draw.has(WL_FRONT_IS_CLOCKWISE);
    if (draw.has(isFrontFacing ? WL_CULL_FRONT : WL_CULL_BACK)) return;
  }
  Ref<Shape> shape = Shape::takeFrom(pool_);
  shape->draw = &draw;
  shape->isFrontFacing = isFrontFacing;
  if (vertices.size() == 3) {
    outliner_.triangle(*shape, vertices[0].position, vertices[1].position, vertices[2].position);
  } else if (vertices.size() == 2) {
    outliner_.line(*shape, vertices[0].position, vertices[1].position);
  } else {
    outliner_.point(*shape, vertices[0].position, pointSizeOf(draw, sources[0]));
  }
  if (shape->bounds.isEmpty()) return;
  if (findsPlanes_) findPlanes(*shape, sources, vertices);
  shapes.push_back(std::move(shape));
}

void ShapeMaker::findPlanes(Shape& shape, const Sources& sources,
                            std::span<const Vertex> vertices) const {
  const Draw& draw = *shape.draw;
  const auto pixels = [&](std::int64_t fixed) { return static_cast<double>(fixed) / pixel_; };
  const Rectangle& bounds = shape.bounds;
  shape.originX =
      std::clamp(static_cast<int>(pixels(vertices[0].position.x)), bounds.left, bounds.right);
  shape.originY =
      std::clamp(static_cast<int>(pixels(vertices[0].position.y)), bounds.bottom, bounds.top);
  std::array<PlaneFitter::Place, 3> places;
  for (std::size_t i = 0; i < vertices.size(); ++i) {
    places[i] = {pixels(vertices[i].position.x) - shape.originX,
                 pixels(vertices[i].position.y) - shape.originY};
  }
  const PlaneFitter fitter({places.data(), vertices.size()});
  const auto planeOf = [&](const auto& valueAt) {
    std::array<double, 3> values{};
    for (std::size_t i = 0; i < vertices.size(); ++i) values[i] = std::invoke(valueAt, vertices[i]);
    return fitter.through(values);
  };

  const Plane depth = planeOf(&Vertex::depth);
  std::ranges::transform(depth, shape.depth.begin(), [](double x) { return x * kFarthestDepth; });
  const auto [nearest, farthest] = std::ranges::minmax(vertices, {}, &Vertex::depth);
  shape.depths = {static_cast<std::uint32_t>(std::lround(nearest.depth * kFarthestDepth)),
                  static_cast<std::uint32_t>(std::lround(farthest.depth * kFarthestDepth))};
  shape.planes = {rounded(depth), rounded(planeOf(&Vertex::inverseW))};

  for (unsigned varying = 0; varying < draw.linkage.varyings; ++varying) {
    const unsigned word = kPositionWords + varying;
    if ((draw.linkage.flat >> varying & 1) != 0) {
      shape.planes.push_back({floatAt(sources[vertices.size() - 1], word), 0, 0});
      continue;
    }
    // What is linear on the screen is, times w, linear in clip space, where the weights hold.
    const bool isLinear = (draw.linkage.linear >> varying & 1) != 0;
    shape.planes.push_back(rounded(planeOf([&](const Vertex& vertex) {
      double sum = 0;
      for (std::size_t i = 0; i < vertices.size(); ++i) {
        sum +=
            vertex.weights[i] * floatAt(sources[i], word) * (isLinear ? floatAt(sources[i], 3) : 1);
      }
      return sum * vertex.inverseW;
    })));
  }

  if (!draw.shaderHas(WL_SHADER_POINT_COORD)) return;
  // From the upper left corner.
  const double step = 1 / Outliner::sideOfPoint(pointSizeOf(draw, sources[0]));
  shape.planes.push_back(rounded({0.5 - step * places[0].x, step, 0}));
  shape.planes.push_back(rounded({0.5 + step * places[0].y, 0, -step}));
}

}  // namespace warploom::graphics
