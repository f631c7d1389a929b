// Meshes from formulae, with positions, normals, texture coordinates and tangents.
#pragma once

#include "platform/scene/mesh.hpp"

namespace warploom::scene {

enum class ShapeKind : std::uint8_t { Grid, Cube, Sphere, Torus, Knot };

struct Shape {
  ShapeKind kind = ShapeKind::Grid;
  std::array<unsigned, 2> segments{1, 1};  // along s and t; a cube has them on each face
  double thickness = 0.3;                  // the radius of a torus's or a knot's tube
  std::array<double, 2> texcoordScale{1, 1};
};

std::uint64_t trianglesIn(const Shape& shape);
// Segments that are roughly square, and make about that many triangles.
std::array<unsigned, 2> segmentsFor(ShapeKind kind, unsigned triangles);
Mesh makeShape(const Shape& shape);

}  // namespace warploom::scene
