#include <fmt/core.h>

#include <cstdio>

#include "io/error.hpp"
#include "io/input_file.hpp"
#include "io/messages.hpp"
#include "io/output_file.hpp"
#include "platform/render/render_options.hpp"
#include "platform/render/renderer.hpp"
#include "platform/scene/load.hpp"

namespace warploom::render {
namespace {

constexpr int kOwnFailure = 2;

scene::Scene load(const RenderOptions& options) {
  scene::LoadOptions overrides;
  if (!options.size.empty()) overrides.size = scene::parseSize(options.size);
  if (options.samples != 0) overrides.samples = options.samples;
  overrides.parameters = options.parameters;
  scene::Scene scene = scene::loadScene(options.scene, overrides);
  for (const std::string& warning : scene.warnings) io::tellWarning(warning);
  return scene;
}

int listFiles(const RenderOptions& options) {
  for (const std::filesystem::path& file : load(options).files)
    fmt::print("{}{}", file.string(), '\0');
  return EXIT_SUCCESS;
}

void protectInputs(const scene::Scene& scene, const RenderOptions& options,
                   const report::RunOptions& run) {
  for (const auto& [option, output] : report::outputsOf(run, {"-o", options.output})) {
    for (const std::filesystem::path& file : scene.files) {
      if (std::error_code absent; !std::filesystem::equivalent(file, output, absent)) continue;
      throw std::runtime_error(
          fmt::format("{} would overwrite '{}', which the scene reads", option, output.string()));
    }
  }
}

int render(const RenderOptions& options, const report::RunOptions& run) {
  const scene::Scene scene = load(options);
  protectInputs(scene, options, run);
  const std::string extension = io::extensionOf(options.output);
  if (!extension.empty() && extension != ".png" && extension != ".PNG")
    io::tellWarning(fmt::format("'{}' will be a PNG file", options.output));
  Renderer renderer(scene, run);
  int status = EXIT_SUCCESS;
  try {
    const std::string png = renderer.draw(std::filesystem::path(options.scene).stem());
    io::writeWhole(options.output, png);
  } catch (const std::exception& error) {
    io::tellError(io::messageOf(error));
    status = EXIT_FAILURE;
  }
  return renderer.finish() ? status : EXIT_FAILURE;
}

}  // namespace
}  // namespace warploom::render

int main(int argc, char** argv) {
  using namespace warploom::render;
  try {
    const auto options = RenderOptions::fromArguments({argv + (argc > 0), argv + argc});
    if (options.listsFiles) return listFiles(options);
    return render(options,
                  warploom::report::onFirstInstance(warploom::report::optionsFromEnvironment()));
  } catch (const std::exception& error) {
    warploom::io::tellError(warploom::io::messageOf(error));
    return kOwnFailure;
  }
}
