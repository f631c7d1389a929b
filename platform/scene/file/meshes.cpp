#include <fmt/format.h>

#include <algorithm>

#include "platform/scene/file/sections.hpp"
#include "platform/scene/shapes.hpp"

namespace warploom::scene {
namespace {

constexpr unsigned kMaxTriangles = 1U << 23;

Mesh readShape(const Field& table) {
  table.allow({"shape", "segments", "triangles", "thickness", "texcoord_scale"});
  Shape shape;
  shape.kind =
      static_cast<ShapeKind>(table.at("shape").choice({"grid", "cube", "sphere", "torus", "knot"}));
  const bool isFlat = shape.kind == ShapeKind::Grid || shape.kind == ShapeKind::Cube;
  const Field* detail = table.oneOf({"segments", "triangles"});
  if (!detail) {
    shape.segments = segmentsFor(shape.kind, isFlat ? 1 : 4096);
  } else if (detail->key() == "triangles") {
    shape.segments = segmentsFor(shape.kind, detail->integer(1, kMaxTriangles));
  } else {
    const auto counts = detail->spread(2);
    for (unsigned i = 0; i < 2; ++i) {
      shape.segments[i] = counts[i]->integer(isFlat ? 1 : 3, kMaxTriangles);
    }
    if (trianglesIn(shape) > kMaxTriangles) {
      detail->refuse(fmt::format("that makes {} triangles, and a shape has at most {}",
                                 trianglesIn(shape), kMaxTriangles));
    }
  }
  if (const Field* thickness = table.find("thickness")) {
    if (shape.kind < ShapeKind::Torus) thickness->refuse("only a torus or a knot has a thickness");
    shape.thickness = thickness->number(0.001, 1);
  }
  if (const Field* scale = table.find("texcoord_scale")) {
    const auto factors = scale->spread(2);
    shape.texcoordScale = {factors[0]->number(), factors[1]->number()};
  }
  return makeShape(shape);
}

void addAttribute(const Field& field, Mesh& mesh) {
  if (mesh.find(field.key())) field.refuse(fmt::format("'{}' is given twice", field.key()));
  const std::vector<Field>& vertices = field.items();
  if (vertices.empty()) field.expect("an array with an entry for each vertex");
  if (mesh.vertexCount == 0) mesh.vertexCount = vertices.size();
  if (vertices.size() != mesh.vertexCount) {
    field.refuse(fmt::format("'{}' has {} vertices, but the mesh has {}", field.key(),
                             vertices.size(), mesh.vertexCount));
  }
  // A flat list of positions would pass for vertices of one component.
  const bool isScalar = vertices[0].kind() != Field::Kind::Array &&
                        std::ranges::count(kStandardAttributes, field.key()) == 0;
  if (!isScalar && vertices[0].kind() != Field::Kind::Array) {
    field.refuse(fmt::format("'{}' needs an array for each vertex", field.key()));
  }
  const unsigned components = isScalar ? 1 : vertices[0].numbers(1, 4).size();
  Attribute attribute{field.key(), components, {}};
  for (const Field& vertex : vertices) {
    for (const double number :
         isScalar ? std::vector{vertex.number()} : vertex.numbers(components, components)) {
      attribute.values.push_back(static_cast<float>(number));
    }
  }
  mesh.attributes.push_back(std::move(attribute));
}

void addIndices(const Field& field, Mesh& mesh) {
  if (field.items().empty()) field.expect("an array of vertex numbers");
  for (const Field& item : field.items()) {
    if (item.kind() == Field::Kind::Array) {
      addIndices(item, mesh);
    } else {
      mesh.indices.push_back(item.integer(0, mesh.vertexCount - 1));
    }
  }
}

void checkCount(const Field& table, const Mesh& mesh) {
  const unsigned corners = wlCornersOf(mesh.topology);
  const bool isStrip = mesh.topology == WL_LINE_STRIP || mesh.topology == WL_TRIANGLE_STRIP;
  if (isStrip ? mesh.count() >= corners : mesh.count() % corners == 0) return;
  table.refuse(fmt::format("the mesh has {} {}, and its topology needs {} {}", mesh.count(),
                           mesh.indices.empty() ? "vertices" : "indices",
                           isStrip ? "at least" : "a multiple of", corners));
}

Mesh readArrays(const Field& table) {
  table.allow({"file", "shape", "topology", "position", "normal", "texcoord", "colour", "tangent",
               "attributes", "indices", "vertices"});
  Mesh mesh;
  if (const Field* topology = table.find("topology")) {
    mesh.topology = static_cast<WlTopology>(
        topology->choice({"points", "lines", "line_strip", "triangles", "triangle_strip"}));
  }
  if (const Field* count = table.find("vertices")) {
    mesh.vertexCount = count->integer(1, 3 * kMaxTriangles);
  }
  for (const std::string_view name : kStandardAttributes) {
    if (const Field* field = table.find(name)) addAttribute(*field, mesh);
  }
  if (const Field* others = table.find("attributes")) {
    for (const Field& field : others->entries()) addAttribute(field, mesh);
  }
  if (mesh.vertexCount == 0) table.refuse("a mesh needs a 'file', a 'shape', or vertices");
  if (const Field* indices = table.find("indices")) addIndices(*indices, mesh);
  checkCount(table, mesh);
  return mesh;
}

Mesh readModel(const Field& table, Scene& scene) {
  table.allow({"file", "fit"});
  const Field& file = table.at("file");
  const std::filesystem::path path = file.path();
  const Fit fit = readFit(table);
  return file.blame([&] { return meshOfModel(scene, path, fit); });
}

}  // namespace

Mesh readMesh(const Field& table, Scene& scene) {
  const Field* source = table.oneOf({"file", "shape"});
  Mesh mesh = !source                   ? readArrays(table)
              : source->key() == "file" ? readModel(table, scene)
                                        : readShape(table);
  mesh.name = table.key();
  return mesh;
}

}  // namespace warploom::scene
