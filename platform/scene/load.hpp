#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "platform/scene/scene.hpp"

namespace warploom::scene {

struct Size {
  unsigned width = 0;
  unsigned height = 0;
};

// What is given here wins over the file.
struct LoadOptions {
  std::optional<Size> size;
  std::optional<unsigned> samples;
  std::vector<std::string> parameters;  // each NAME=VALUE
};

// From "1024x768". Throws SceneError.
Size parseSize(const std::string& text);

// A scene file if the name ends in .toml, or else a model. Throws SceneError. Models are read in a
// forked process.
Scene loadScene(const std::filesystem::path& path, const LoadOptions& options = {});

}  // namespace warploom::scene
