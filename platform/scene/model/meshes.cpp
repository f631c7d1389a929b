#include "platform/scene/model/meshes.hpp"

#include <assimp/mesh.h>
#include <fmt/format.h>

#include <algorithm>
#include <glm/geometric.hpp>

#include "platform/scene/error.hpp"
#include "platform/scene/geometry.hpp"

namespace warploom::scene {
namespace {

using Corners = std::vector<unsigned>;

bool isFinite(const aiVector3D& v) {
  return std::isfinite(v.x) && std::isfinite(v.y) && std::isfinite(v.z);
}

template <typename Vector>
Attribute gather(const char* name, unsigned components, const Vector* vectors,
                 const Corners& corners) {
  Attribute attribute{name, components, {}};
  attribute.values.reserve(corners.size() * components);
  for (const unsigned corner : corners) {
    for (unsigned c = 0; c < components; ++c) {
      const float value = vectors[corner][c];
      attribute.values.push_back(std::isfinite(value) ? value : 0);
    }
  }
  return attribute;
}

// The file's own, where it has usable ones. assimp can make normals, but gets them wrong where
// faces share vertices, as in glTF.
Attribute normalsOf(const aiMesh& source, const Corners& corners, const Attribute& positions,
                    bool windingMatters) {
  if (!source.HasNormals()) return smoothNormals(positions);
  const Attribute given = gather("normal", 3, source.mNormals, corners);
  Attribute made;
  Attribute normals{"normal", 3, {}};
  for (std::size_t first = 0; first < corners.size(); first += 3) {
    const glm::dvec3 origin = vectorAt(positions, first);
    const glm::dvec3 front = glm::cross(vectorAt(positions, first + 1) - origin,
                                        vectorAt(positions, first + 2) - origin);
    const glm::dvec3 mean =
        vectorAt(given, first) + vectorAt(given, first + 1) + vectorAt(given, first + 2);
    // Two-sided lighting takes a normal to be the front's.
    const double side = !windingMatters && glm::dot(front, mean) < 0 ? -1 : 1;
    for (std::size_t i = first; i < first + 3; ++i) {
      const glm::dvec3 normal = vectorAt(given, i);
      const bool isMissing = normal == glm::dvec3(0);
      if (isMissing && made.values.empty()) made = smoothNormals(positions);
      append(normals, isMissing ? vectorAt(made, i) : unit(side * normal));
    }
  }
  return normals;
}

void mapTexcoords(std::vector<float>& values, const std::array<float, 6>& map) {
  for (std::size_t i = 0; i < values.size(); i += 2) {
    const float s = values[i];
    const float t = values[i + 1];
    values[i] = map[0] * s + map[1] * t + map[2];
    values[i + 1] = map[3] * s + map[4] * t + map[5];
  }
}

Mesh meshOf(const aiMesh& source, WlTopology topology, const Corners& corners,
            const MeshReading& reading) {
  Mesh mesh{source.mName.C_Str(), topology, static_cast<std::uint32_t>(corners.size()), {}, {}};
  std::vector<Attribute>& attributes = mesh.attributes;
  attributes.push_back(gather("position", 3, source.mVertices, corners));
  if (topology == WL_TRIANGLES) {
    attributes.push_back(normalsOf(source, corners, attributes[0], reading.windingMatters));
  }
  if (source.HasTextureCoords(reading.texcoordSet)) {
    attributes.push_back(
        gather("texcoord", 2, source.mTextureCoords[reading.texcoordSet], corners));
    mapTexcoords(attributes.back().values, reading.texcoordMap);
  }
  if (source.HasVertexColors(0)) {
    attributes.push_back(gather("colour", 4, source.mColors[0], corners));
    std::vector<float>& values = attributes.back().values;
    for (std::size_t i = 0; reading.hasLinearColours && i < values.size(); ++i) {
      if (i % 4 != 3) values[i] = linearToSrgb(values[i]);
    }
  }
  weld(mesh);
  return mesh;
}

}  // namespace

float linearToSrgb(float value) {
  return value <= 0.0031308F ? 12.92F * value : 1.055F * std::pow(value, 1 / 2.4F) - 0.055F;
}

void checkIndices(const aiMesh& mesh, const std::filesystem::path& file) {
  if (!mesh.HasFaces()) return;
  for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
    for (const unsigned index : std::span(face.mIndices, face.mNumIndices)) {
      if (index < mesh.mNumVertices) continue;
      throw SceneError(fmt::format("{}: a face names vertex {} of a mesh that has {}",
                                   file.string(), index, mesh.mNumVertices));
    }
  }
}

std::vector<Mesh> convertMesh(const aiMesh& source, const MeshReading& reading,
                              std::size_t& dropped) {
  if (!source.HasPositions()) return {};
  constexpr std::array kTopologies{WL_POINTS, WL_LINES, WL_TRIANGLES};
  std::array<Corners, kTopologies.size()> corners;
  const auto add = [&](std::span<const unsigned> face) {
    if (face.empty() || face.size() > corners.size()) return;
    if (std::ranges::all_of(face, [&](unsigned i) { return isFinite(source.mVertices[i]); })) {
      Corners& list = corners[face.size() - 1];
      list.insert(list.end(), face.begin(), face.end());
    } else {
      ++dropped;
    }
  };
  if (source.HasFaces()) {
    for (const aiFace& face : std::span(source.mFaces, source.mNumFaces)) {
      add({face.mIndices, face.mNumIndices});
    }
  } else {
    for (unsigned i = 0; i < source.mNumVertices; ++i) add({&i, 1});  // a point cloud
  }
  std::vector<Mesh> meshes;
  for (std::size_t i = 0; i < corners.size(); ++i) {
    if (!corners[i].empty()) meshes.push_back(meshOf(source, kTopologies[i], corners[i], reading));
  }
  return meshes;
}

}  // namespace warploom::scene
