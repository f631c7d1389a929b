#include "platform/cli/program.hpp"

#include <system_error>
#include <vector>

#include "io/tool.hpp"
#include "platform/compiler/compiler.hpp"

namespace warploom::cli {
namespace {

namespace fs = std::filesystem;

// A leading dash would make the name a flag.
fs::path asOperand(const fs::path& file) {
  return file.string().starts_with('-') ? "." / file : file;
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
  return file.extension() == ".cu";
}

std::vector<std::string> architectureFlagsFor(const Config& chip) {
  const Config::Features& has = chip.features;
  if (has.fp8 || has.wgmma || has.bulkCopy || has.clusters) return {"-arch=sm_90a"};
  if (has.mma || has.asyncCopy || has.mbarrier) return {"-arch=sm_80"};
  return {};
}

fs::path buildExecutable(const fs::path& source, const fs::path& folder, const Config& chip) {
  fs::path executable = folder / source.stem();
  std::vector<std::string> arguments = architectureFlagsFor(chip);
  arguments.insert(arguments.end(), {asOperand(source), "-o", executable});
  compiler::compile(arguments);
  return executable;
}

fs::path buildObject(const fs::path& source, const fs::path& folder, const Config& chip) {
  fs::path object = folder / "kernels.o";
  std::vector<std::string> arguments = architectureFlagsFor(chip);
  arguments.insert(arguments.end(), {"-c", asOperand(source), "-o", object});
  compiler::compile(arguments);
  return object;
}

}  // namespace warploom::cli
