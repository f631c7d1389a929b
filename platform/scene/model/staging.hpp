// Brings a model's file into a scene, with the files that it read and its warnings.
#pragma once

#include <filesystem>
#include <vector>

#include "platform/scene/stage.hpp"

namespace warploom::scene {

enum class Fit : std::uint8_t { AsItIs, UnitSphere };

// Adds its meshes and textures. The objects, opaque ones first, still need their programs.
std::vector<Object> addModel(Scene& scene, const std::filesystem::path& path, Fit fit);

// All its triangles as one mesh, or if it has none its lines, or else its points.
Mesh meshOfModel(Scene& scene, const std::filesystem::path& path, Fit fit);

}  // namespace warploom::scene
