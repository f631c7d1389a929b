#include "platform/scene/shapes.hpp"

#include <algorithm>
#include <glm/geometric.hpp>
#include <numbers>

#include "platform/scene/geometry.hpp"

namespace warploom::scene {
namespace {

// Columns that one row of cells spans before the next row starts, so that a small cache of
// vertices still holds the row below.
constexpr unsigned kBandColumns = 6;

struct Point {
  glm::dvec3 position;
  glm::dvec3 normal;
};

unsigned facesOf(ShapeKind kind) {
  return kind == ShapeKind::Cube ? 6 : 1;
}

// A whole turn gives exactly 0, so that seams close.
double angle(double turns) {
  return 2 * std::numbers::pi * (turns - std::floor(turns));
}

glm::dvec3 around(double turns) {
  return {std::sin(angle(turns)), 0, std::cos(angle(turns))};
}

Point onCube(unsigned face, double s, double t) {
  constexpr std::array<glm::dvec3, 6> kNormals{
      {{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}}};
  const glm::dvec3 normal = kNormals[face];
  const glm::dvec3 up = normal.y == 0 ? glm::dvec3(0, 1, 0) : glm::dvec3(0, 0, -normal.y);
  return {normal + glm::cross(up, normal) * (2 * s - 1) + up * (2 * t - 1), normal};
}

// A trefoil, facing +z.
glm::dvec3 knotCurve(double s) {
  const double radius = 1 + 0.45 * std::cos(angle(3 * s));
  return {radius * std::sin(angle(2 * s)), radius * std::cos(angle(2 * s)),
          0.5 * std::sin(angle(3 * s))};
}

Point onKnot(double thickness, double s, double t) {
  constexpr double kStep = 1e-4;
  s -= std::floor(s);
  const glm::dvec3 along = unit(knotCurve(s + kStep) - knotCurve(s - kStep));
  const glm::dvec3 side = unit(glm::cross(along, glm::dvec3(0, 0, 1)));
  const glm::dvec3 normal =
      side * std::cos(angle(t)) + glm::cross(side, along) * std::sin(angle(t));
  return {knotCurve(s) + thickness * normal, normal};
}

Point pointAt(const Shape& shape, unsigned face, double s, double t) {
  constexpr glm::dvec3 kUp{0, 1, 0};
  switch (shape.kind) {
    case ShapeKind::Grid: return {{2 * s - 1, 2 * t - 1, 0}, {0, 0, 1}};
    case ShapeKind::Cube: return onCube(face, s, t);
    case ShapeKind::Sphere: {
      const double radius = t == 1 ? 0 : std::sin(angle(t / 2));
      const glm::dvec3 normal = around(s + 0.5) * radius - kUp * std::cos(angle(t / 2));
      return {normal, normal};
    }
    case ShapeKind::Torus: {
      const glm::dvec3 normal = around(s) * std::cos(angle(t)) + kUp * std::sin(angle(t));
      return {around(s) + shape.thickness * normal, normal};
    }
    default: return onKnot(shape.thickness, s, t);
  }
}

void addCells(Mesh& mesh, unsigned columns, unsigned rows) {
  for (unsigned band = 0; band < columns; band += kBandColumns) {
    for (unsigned y = 0; y < rows; ++y) {
      for (unsigned x = band; x < std::min(band + kBandColumns, columns); ++x) {
        const std::uint32_t low = mesh.vertexCount + y * (columns + 1) + x;
        const std::uint32_t high = low + columns + 1;
        mesh.indices.insert(mesh.indices.end(), {low, low + 1, high + 1, low, high + 1, high});
      }
    }
  }
  mesh.vertexCount += (columns + 1) * (rows + 1);
}

}  // namespace

std::uint64_t trianglesIn(const Shape& shape) {
  return std::uint64_t{2} * facesOf(shape.kind) * shape.segments[0] * shape.segments[1];
}

std::array<unsigned, 2> segmentsFor(ShapeKind kind, unsigned triangles) {
  constexpr std::array<double, 5> kProportions{1, 1, 2, 2, 8};  // by kind
  const double cells = triangles / (2.0 * facesOf(kind));
  const double least = kind <= ShapeKind::Cube ? 1 : 3;
  const double rows =
      std::max(least, std::round(std::sqrt(cells / kProportions[static_cast<unsigned>(kind)])));
  return {static_cast<unsigned>(std::max(least, std::round(cells / rows))),
          static_cast<unsigned>(rows)};
}

Mesh makeShape(const Shape& shape) {
  const auto [columns, rows] = shape.segments;
  Mesh mesh;
  mesh.attributes = {{"position", 3, {}}, {"normal", 3, {}}, {"texcoord", 2, {}}};
  for (unsigned face = 0; face < facesOf(shape.kind); ++face) {
    for (unsigned y = 0; y <= rows; ++y) {
      for (unsigned x = 0; x <= columns; ++x) {
        const double s = static_cast<double>(x) / columns;
        const double t = static_cast<double>(y) / rows;
        const Point point = pointAt(shape, face, s, t);
        append(mesh.attributes[0], point.position);
        append(mesh.attributes[1], point.normal);
        append(mesh.attributes[2], {s * shape.texcoordScale[0], t * shape.texcoordScale[1], 0});
      }
    }
    addCells(mesh, columns, rows);
  }
  addTangents(mesh);
  return mesh;
}

}  // namespace warploom::scene
