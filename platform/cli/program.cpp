#include "platform/cli/program.hpp"

#include <unistd.h>

#include <cstdlib>
#include <sstream>
#include <system_error>
#include <vector>

#include "platform/compiler/compiler.hpp"

namespace warploom::cli {
namespace {

namespace fs = std::filesystem;

fs::path searchPath(const std::string& name) {
  const char* variable = std::getenv("PATH");
  std::istringstream folders(variable != nullptr ? variable : "");
  for (std::string folder; std::getline(folders, folder, ':');) {
    fs::path candidate = fs::path(folder) / name;
    std::error_code absent;
    if (fs::is_regular_file(candidate, absent) && access(candidate.c_str(), X_OK) == 0) {
      return candidate;
    }
  }
  return {};
}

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
    if (fs::path found = searchPath(name); !found.empty()) return found;
  }
  if (!error) error = std::make_error_code(std::errc::is_a_directory);
  throw std::system_error(error, "cannot open the program '" + name + "'");
}

bool isCudaSource(const fs::path& file) {
  return file.extension() == ".cu";
}

fs::path buildExecutable(const fs::path& source, const fs::path& folder) {
  fs::path executable = folder / source.stem();
  compiler::compile(std::vector<std::string>{asOperand(source), "-o", executable});
  return executable;
}

fs::path buildObject(const fs::path& source, const fs::path& folder) {
  fs::path object = folder / "kernels.o";
  compiler::compile(std::vector<std::string>{"-c", asOperand(source), "-o", object});
  return object;
}

}  // namespace warploom::cli
