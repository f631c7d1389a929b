#pragma once

#include <filesystem>

namespace warploom::scene {

// Throws SceneError if a glTF file has positions, normals or texture coordinates as integers, whose
// bits assimp would take for floats. What cannot be read here is left for assimp to judge.
void refuseIntegerAttributes(const std::filesystem::path& path);

}  // namespace warploom::scene
