#include "platform/compiler/shader_tool.hpp"

#include "io/input_file.hpp"
#include "io/output_file.hpp"
#include "io/temporary_directory.hpp"
#include "io/tool.hpp"
#include "platform/compiler/compiler.hpp"
#include "tlm/config/load.hpp"

namespace warploom::compiler {
namespace {

using io::Arguments;

// platform/shaders/main.cpp describes the arguments.
std::string ask(const Config& config, const Arguments& request, const Arguments& files) {
  const io::TemporaryDirectory scratch;
  const std::string chip = scratch.path() / "chip.toml";
  const std::string answer = scratch.path() / "answer";
  const std::string tool = installed("lib/warploom-shaders");
  io::writeWhole(chip, toToml(config));
  io::runTool({tool.c_str()}, {{chip, answer}, request, files}, "could not compile the shaders");
  return io::readFile(answer);
}

}  // namespace

std::string sourceOfShaderImage(const std::string& name, const ShaderFiles& files,
                                const Config& config) {
  Arguments given{files.vertex, files.fragment};
  if (!files.geometry.empty()) given.push_back(files.geometry);
  return ask(config, {"image", name}, given);
}

std::string listingOfShaders(const std::vector<std::string>& files, const Config& config,
                             bool showsLines) {
  pairShaders(files);
  return ask(config, {"listing", showsLines ? "lines" : "plain"}, files);
}

}  // namespace warploom::compiler
