// What a model's file holds, as plain data.
#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "platform/scene/scene.hpp"

namespace warploom::scene {

enum class Alpha : std::uint8_t { Opaque, Mask, Blend };
enum class Textures : std::uint8_t { Read, Skip };

struct Material {
  std::array<float, 4> colour{1, 1, 1, 1};
  Alpha alpha = Alpha::Opaque;
  float alphaCutoff = 0.5;
  bool isTwoSided = true;
  bool isLit = true;
  std::optional<std::size_t> picture;
  Sampler sampler;
};

struct Picture {
  std::string name;
  Image image;
};

// Indexed points, lines or triangles, whose numbers are all finite. Triangles have normals.
struct Part {
  Mesh mesh;
  Material material;
};

struct Instance {
  std::size_t part = 0;
  std::array<double, 16> transform{};  // column by column
};

struct Model {
  std::vector<Part> parts;
  std::vector<Instance> instances;  // at least one
  std::vector<Picture> pictures;
  std::vector<std::filesystem::path> files;
  std::vector<std::string> warnings;
};

// Through assimp, which some damaged files crash, hang or send to take all memory. Throws
// SceneError, as does the next.
Model importModel(const std::filesystem::path& path, Textures textures);
// The same in a child process with limits.
Model importModelSafely(const std::filesystem::path& path, Textures textures);

}  // namespace warploom::scene
