#include "platform/scene/load.hpp"

#include <fmt/format.h>

#include "io/input_file.hpp"
#include "io/numbers.hpp"
#include "platform/scene/file/scene_file.hpp"
#include "platform/scene/files.hpp"
#include "platform/scene/model/staging.hpp"

namespace warploom::scene {
namespace {

void check(const Size& size) {
  for (const unsigned side : {size.width, size.height}) {
    if (side >= 1 && side <= WL_MAX_TARGET_SIZE) continue;
    throw SceneError(fmt::format("a frame of {}x{}: each side must be from 1 to {}", size.width,
                                 size.height, unsigned{WL_MAX_TARGET_SIZE}));
  }
}

Stage stageOfModel(const std::filesystem::path& path, const LoadOptions& options) {
  if (!options.parameters.empty()) {
    throw SceneError(fmt::format("{}: cannot set {}: only a scene file has parameters",
                                 path.string(), options.parameters.front()));
  }
  Stage stage;
  stage.scene.clearColour = {0.16F, 0.18F, 0.22F, 1};
  stage.objects = addModel(stage.scene, path, Fit::UnitSphere);
  for (Object& object : stage.objects) chooseProgram(stage.scene, object, {});
  return stage;
}

}  // namespace

Size parseSize(const std::string& text) {
  const std::string_view view = text;
  const std::size_t cross = view.find_first_of("xX");
  const auto width = io::wholeNumberIn<unsigned>(view.substr(0, cross));
  const auto height = io::wholeNumberIn<unsigned>(view.substr(cross + 1));
  if (cross == std::string::npos || !width || !height)
    throw SceneError(fmt::format("'{}' is not a size such as 1024x768", text));
  const Size size{*width, *height};
  check(size);
  return size;
}

Scene loadScene(const std::filesystem::path& path, const LoadOptions& options) {
  if (options.size) check(*options.size);
  if (options.samples && *options.samples != 1 && *options.samples != WL_MAX_SAMPLES) {
    throw SceneError(fmt::format("a pixel has 1 or 4 samples, not {}", *options.samples));
  }
  Stage stage = io::extensionOf(path) == ".toml" ? readSceneFile(path, options.parameters)
                                                 : stageOfModel(path, options);
  if (options.size) {
    stage.scene.width = options.size->width;
    stage.scene.height = options.size->height;
  }
  stage.scene.samples = options.samples.value_or(stage.scene.samples);
  return finish(std::move(stage));
}

}  // namespace warploom::scene
