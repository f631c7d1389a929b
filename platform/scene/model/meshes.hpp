// From assimp's meshes to ours.
#pragma once

#include <array>
#include <filesystem>
#include <span>
#include <vector>

#include "platform/scene/mesh.hpp"

struct aiMesh;

namespace warploom::scene {

struct MeshReading {
  unsigned texcoordSet = 0;
  std::array<float, 6> texcoordMap{1, 0, 0, 0, 1, 0};  // two rows that multiply (s, t, 1)
  bool hasLinearColours = false;
  bool windingMatters = false;  // the file says which side is the front
};

// The shaders work on colours as a screen shows them, which glTF's numbers are not.
float linearToSrgb(float value);

// Throws SceneError if a face names a vertex that is not there.
void checkIndices(const aiMesh& mesh, const std::filesystem::path& file);

// One mesh for each kind of primitive in it. Those with a position that is not finite are left out,
// and counted in `dropped`.
std::vector<Mesh> convertMesh(const aiMesh& source, const MeshReading& reading,
                              std::size_t& dropped);

}  // namespace warploom::scene
