#pragma once

#include <gmock/gmock.h>

#include "platform/scene/load.hpp"
#include "tests/support/mesa_renderer.hpp"
#include "tests/support/scratch_folder.hpp"

namespace warploom::test {

using Pixel = std::array<int, 4>;

inline Pixel pixel(const scene::Image& image, unsigned x, unsigned y) {
  const std::uint8_t* bytes = image.at(x, y);
  return {bytes[0], bytes[1], bytes[2], bytes[3]};
}

// Black, red, green and blue, with the first two in row 0.
inline scene::Image fourColours() {
  scene::Image image(2, 2);
  image.bytes = {0, 0, 0, 255, 255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255};
  return image;
}

template <typename Action>
std::string refusalOf(const Action& action) {
  try {
    action();
  } catch (const scene::SceneError& error) {
    return error.what();
  }
  return "nothing was refused";
}

class SceneTest : public testing::Test {
 protected:
  scene::Scene load(const std::string& name, const std::string& text,
                    const scene::LoadOptions& options = {}) {
    folder.write(name, text);
    return scene::loadScene(folder.path() / name, options);
  }

  [[nodiscard]] std::vector<std::string> namesOfFiles(const scene::Scene& scene) const {
    std::vector<std::string> names;
    names.reserve(scene.files.size());
    for (const auto& file : scene.files) names.push_back(relative(file, folder.path()));
    return names;
  }

  ScratchFolder folder;
};

}  // namespace warploom::test
