// Compiles GLSL for the command line, and leaves the answer in a file:
//   warploom-shaders CHIP.toml ANSWER image NAME SHADERS...
//   warploom-shaders CHIP.toml ANSWER listing lines|plain SCENE|SHADERS...
#include <fmt/core.h>

#include <cstdio>
#include <set>

#include "io/error.hpp"
#include "io/input_file.hpp"
#include "io/messages.hpp"
#include "io/output_file.hpp"
#include "platform/compiler/listing.hpp"
#include "platform/compiler/shader_files.hpp"
#include "platform/scene/load.hpp"
#include "platform/shaders/image_source.hpp"
#include "tlm/config/load.hpp"

namespace warploom::shaders {
namespace {

using Words = std::span<const std::string>;
using Programs = std::vector<toolchain::ShaderSources>;

toolchain::ShaderSource read(const std::string& file) {
  return {file, io::readText(file)};
}

// In the order of their first draws.
Programs programsOf(const scene::Scene& scene) {
  Programs programs;
  std::set<std::size_t> seen;
  for (const scene::Draw& draw : scene.draws) {
    if (seen.insert(draw.program).second) programs.push_back(scene.programs[draw.program]);
  }
  if (programs.empty()) throw std::runtime_error("the scene draws nothing, so it has no shaders");
  return programs;
}

Programs programsIn(Words files) {
  if (!compiler::isShaderSource(files[0])) return programsOf(scene::loadScene(files[0]));
  Programs programs;
  for (const auto& [vertex, geometry, fragment] : compiler::pairShaders(files)) {
    programs.push_back({read(vertex),
                        geometry.empty() ? std::nullopt : std::optional(read(geometry)),
                        read(fragment)});
  }
  return programs;
}

std::string listingOf(const Programs& programs, const Config& config, bool showsLines) {
  std::string text;
  const auto add = [&](const char* stage, const toolchain::CompiledShader& shader) {
    if (!text.empty()) text += '\n';
    text += compiler::listingOf(fmt::format("{} shader ({})", stage, shader.kernel.name),
                                shader.kernel, showsLines);
  };
  for (const toolchain::ShaderSources& sources : programs) {
    const toolchain::LinkedShaders shaders = toolchain::linkShaders(sources, config);
    add("vertex", shaders.vertex);
    if (shaders.geometry) add("geometry", *shaders.geometry);
    add("fragment", shaders.fragment);
  }
  return text;
}

void answer(Words arguments) {
  if (arguments.size() < 5) throw std::runtime_error("this program is for 'warploom' to start");
  const Config config = loadConfig(arguments[0]);
  const Programs programs = programsIn(arguments.subspan(4));
  io::writeWhole(
      arguments[1],
      arguments[2] == "image"
          ? imageSource(arguments[3], toolchain::linkShaders(programs.at(0), config), config)
          : listingOf(programs, config, arguments[3] == "lines"));
}

}  // namespace
}  // namespace warploom::shaders

int main(int argc, char** argv) {
  try {
    warploom::shaders::answer(std::vector<std::string>(argv + (argc > 0), argv + argc));
    return EXIT_SUCCESS;
  } catch (const std::exception& error) {
    warploom::io::tellError(warploom::io::messageOf(error));
    return EXIT_FAILURE;
  }
}
