#include "platform/scene/geometry.hpp"

#include <algorithm>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>
#include <span>
#include <unordered_map>

namespace warploom::scene {
namespace {

constexpr double kCreaseCosine = 0.6;  // 53 degrees
// Smoothing is quadratic in the faces at a point, so a cone's tip with more of them stays flat.
constexpr std::size_t kMaxSmoothedFaces = 256;

// For each row of `width` floats, its number among the distinct rows, in the order of first use.
std::vector<std::uint32_t> numberRows(std::vector<float> values, std::size_t width) {
  for (float& value : values) value += 0.0F;  // -0 becomes 0
  std::vector<std::uint32_t> numbers(values.size() / width);
  std::unordered_map<std::string_view, std::uint32_t> known(numbers.size());
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    const std::string_view row(reinterpret_cast<const char*>(&values[i * width]),
                               width * sizeof(float));
    numbers[i] = known.try_emplace(row, known.size()).first->second;
  }
  return numbers;
}

}  // namespace

void Box::add(const glm::dvec3& point) {
  low = glm::min(low, point);
  high = glm::max(high, point);
}

glm::dvec3 Box::centre() const {
  return low.x > high.x ? glm::dvec3(0) : (low + high) / 2.0;
}

double Box::radius() const {
  return low.x > high.x ? 0 : glm::length(high - low) / 2;
}

glm::dvec3 Box::corner(unsigned index) const {
  return glm::mix(low, high, glm::bvec3(index & 1, index & 2, index & 4));
}

glm::dvec3 vectorAt(const Attribute& attribute, std::size_t vertex) {
  const float* values = &attribute.values[vertex * attribute.components];
  return {values[0], attribute.components > 1 ? values[1] : 0,
          attribute.components > 2 ? values[2] : 0};
}

void append(Attribute& attribute, const glm::dvec3& vector) {
  for (unsigned c = 0; c < std::min(attribute.components, 3U); ++c) {
    attribute.values.push_back(static_cast<float>(vector[c]));
  }
}

Box boxOf(const Mesh& mesh) {
  Box box;
  if (const Attribute* positions = mesh.find("position")) {
    for (std::uint32_t i = 0; i < mesh.vertexCount; ++i) box.add(vectorAt(*positions, i));
  }
  return box;
}

glm::dvec3 unit(const glm::dvec3& vector) {
  const double length = glm::length(vector);
  return std::isnormal(length) ? vector / length : glm::dvec3(0, 0, 1);
}

bool isMirror(const glm::dmat4& transform) {
  return glm::determinant(glm::dmat3(transform)) < 0;
}

glm::dmat3 normalMatrix(const glm::dmat4& transform) {
  // By cofactors, which a flattened object has too.
  const glm::dmat3 m(transform);
  const glm::dmat3 cofactors(glm::cross(m[1], m[2]), glm::cross(m[2], m[0]),
                             glm::cross(m[0], m[1]));
  const double size =
      std::max({glm::length(cofactors[0]), glm::length(cofactors[1]), glm::length(cofactors[2])});
  if (!std::isnormal(size)) return glm::dmat3(1);
  return cofactors / (isMirror(transform) ? -size : size);
}

Attribute smoothNormals(const Attribute& positions) {
  const std::vector<std::uint32_t> points = numberRows(positions.values, positions.components);
  std::vector<glm::dvec3> areas(points.size() / 3);
  std::vector<glm::dvec3> directions(areas.size());
  std::vector<std::vector<std::uint32_t>> facesAt(std::ranges::max(points) + 1);
  for (std::size_t face = 0; face < areas.size(); ++face) {
    const glm::dvec3 first = vectorAt(positions, face * 3);
    areas[face] = glm::cross(vectorAt(positions, face * 3 + 1) - first,
                             vectorAt(positions, face * 3 + 2) - first);
    directions[face] = unit(areas[face]);
    for (unsigned i = 0; i < 3; ++i) facesAt[points[face * 3 + i]].push_back(face);
  }
  Attribute normals{"normal", 3, {}};
  for (std::size_t corner = 0; corner < points.size(); ++corner) {
    const std::vector<std::uint32_t>& faces = facesAt[points[corner]];
    glm::dvec3 sum = directions[corner / 3];
    if (faces.size() <= kMaxSmoothedFaces) {
      sum = {};
      for (const std::uint32_t face : faces) {
        if (glm::dot(directions[face], directions[corner / 3]) > kCreaseCosine) sum += areas[face];
      }
    }
    append(normals, unit(sum));
  }
  return normals;
}

void weld(Mesh& mesh) {
  std::vector<float> rows;
  for (std::size_t i = 0; i < mesh.vertexCount; ++i) {
    for (const Attribute& attribute : mesh.attributes) {
      const auto row = std::span(attribute.values).subspan(i * attribute.components);
      rows.insert(rows.end(), row.begin(), row.begin() + attribute.components);
    }
  }
  const std::size_t width = rows.size() / mesh.vertexCount;
  mesh.indices = numberRows(std::move(rows), width);
  mesh.vertexCount = std::ranges::max(mesh.indices) + 1;
  for (Attribute& attribute : mesh.attributes) {
    const std::size_t components = attribute.components;
    std::vector<float> kept(mesh.vertexCount * components);
    for (std::size_t i = 0; i < mesh.indices.size(); ++i) {
      std::copy_n(&attribute.values[i * components], components,
                  &kept[mesh.indices[i] * components]);
    }
    attribute.values = std::move(kept);
  }
}

void addTangents(Mesh& mesh) {
  const Attribute& positions = *mesh.find("position");
  const Attribute& normals = *mesh.find("normal");
  const Attribute& texcoords = *mesh.find("texcoord");
  std::vector<glm::dvec3> alongS(mesh.vertexCount, glm::dvec3(0));
  std::vector<glm::dvec3> alongT = alongS;
  for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
    const auto corners = std::span(mesh.indices).subspan(i, 3);
    const auto edge = [&](const Attribute& attribute, unsigned corner) {
      return vectorAt(attribute, corners[corner]) - vectorAt(attribute, corners[0]);
    };
    const glm::dvec3 a = edge(texcoords, 1);
    const glm::dvec3 b = edge(texcoords, 2);
    const double sign = glm::sign(a.x * b.y - a.y * b.x);
    for (const std::uint32_t vertex : corners) {
      alongS[vertex] += sign * (edge(positions, 1) * b.y - edge(positions, 2) * a.y);
      alongT[vertex] += sign * (edge(positions, 2) * a.x - edge(positions, 1) * b.x);
    }
  }
  Attribute tangents{"tangent", 4, {}};
  for (std::uint32_t i = 0; i < mesh.vertexCount; ++i) {
    const glm::dvec3 normal = vectorAt(normals, i);
    const glm::dvec3 tangent = unit(alongS[i] - normal * glm::dot(normal, alongS[i]));
    append(tangents, tangent);
    tangents.values.push_back(glm::dot(glm::cross(normal, tangent), alongT[i]) < 0 ? -1 : 1);
  }
  mesh.attributes.push_back(std::move(tangents));
}

}  // namespace warploom::scene
