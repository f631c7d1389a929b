#include "platform/cli/program.hpp"

#include <system_error>
#include <vector>

#include "io/input_file.hpp"
#include "io/tool.hpp"
#include "platform/compiler/clang.hpp"
#include "platform/compiler/compiler.hpp"

namespace warploom::cli {
namespace {

namespace fs = std::filesystem;

fs::path build(const fs::path& source, fs::path output, const Config& chip,
               const std::vector<std::string>& flags) {
  std::vector<std::string> arguments = architectureFlagsFor(chip);
  arguments.insert(arguments.end(), flags.begin(), flags.end());
  arguments.insert(arguments.end(), {compiler::asOperand(source), "-o", output});
  compiler::compile(arguments);
  return output;
}

}  // namespace

fs::path findProgram(const std::string& name) {
  std::error_code error;
  const fs::file_status status = fs::status(name, error);
  if (fs::exists(status) && !fs::is_directory(status)) return name;
  if (name.find('/') == std::string::npos) {
    if (fs::path found = io::findOnPath(name); !found.empty()) return found;
  }
  if (!error) error = std::make_error_code(std::errc::is_a_directory);
  throw std::system_error(error, "cannot open the program '" + name + "'");
}

bool isCudaSource(const fs::path& file) {
  return io::extensionOf(file) == ".cu";
}

std::vector<std::string> architectureFlagsFor(const Config& chip) {
  const Config::Features& has = chip.features;
  if (has.fp8 || has.wgmma || has.bulkCopy || has.clusters) return {"-arch=sm_90a"};
  if (has.mma || has.asyncCopy || has.mbarrier) return {"-arch=sm_80"};
  return {};
}

fs::path buildExecutable(const fs::path& source, const fs::path& folder, const Config& chip) {
  return build(source, folder / source.stem(), chip, {});
}

fs::path buildObject(const fs::path& source, const fs::path& folder, const Config& chip) {
  return build(source, folder / "kernels.o", chip, {"-c"});
}

}  // namespace warploom::cli
