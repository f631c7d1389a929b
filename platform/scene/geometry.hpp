// Arithmetic on meshes and transforms.
#pragma once

#include <cmath>
#include <glm/mat3x3.hpp>
#include <glm/mat4x4.hpp>
#include <glm/vec3.hpp>

#include "platform/scene/mesh.hpp"

namespace warploom::scene {

// An empty box has its centre at the origin, and no radius.
struct Box {
  glm::dvec3 low{HUGE_VAL};
  glm::dvec3 high{-HUGE_VAL};

  void add(const glm::dvec3& point);
  [[nodiscard]] glm::dvec3 centre() const;
  [[nodiscard]] double radius() const;
  [[nodiscard]] glm::dvec3 corner(unsigned index) const;
};

// The first three components; those that it lacks are zero.
glm::dvec3 vectorAt(const Attribute& attribute, std::size_t vertex);
void append(Attribute& attribute, const glm::dvec3& vector);
Box boxOf(const Mesh& mesh);

// Of length 1; one with no direction gives +z.
glm::dvec3 unit(const glm::dvec3& vector);
bool isMirror(const glm::dmat4& transform);
// The inverse transpose, scaled so that a uniform scale keeps a normal's length.
glm::dmat3 normalMatrix(const glm::dmat4& transform);

// For triangles without indices. Faces that meet at a shallow angle share a normal.
Attribute smoothNormals(const Attribute& positions);
// Gives a mesh without indices one vertex for each set of equal ones.
void weld(Mesh& mesh);
// For indexed triangles with normals and texture coordinates. The fourth component is the sign by
// which cross(normal, tangent) points along t.
void addTangents(Mesh& mesh);

}  // namespace warploom::scene
