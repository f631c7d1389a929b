#include "platform/compiler/files.hpp"

#include <cerrno>
#include <cstring>
#include <fstream>
#include <sstream>

#include "platform/compiler/compiler.hpp"

namespace warploom::compiler {

void requireFile(const std::filesystem::path& path) {
  std::error_code error;
  if (std::filesystem::is_regular_file(path, error)) return;
  throw Error("cannot read " + path.string() + ": " + (error ? error.message() : "not a file"));
}

void checkInput(const std::filesystem::path& file, const std::filesystem::path& output) {
  requireFile(file);
  std::error_code absent;
  if (std::filesystem::equivalent(file, output, absent)) {
    throw Error("the output would overwrite the input " + file.string());
  }
}

std::string readFile(const std::filesystem::path& path) {
  requireFile(path);
  const std::ifstream file(path, std::ios::binary);
  if (!file) throw Error("cannot read " + path.string() + ": " + std::strerror(errno));
  std::ostringstream contents;
  contents << file.rdbuf();
  return std::move(contents).str();
}

void writeFile(const std::filesystem::path& path, std::string_view contents) {
  std::ofstream file(path, std::ios::binary);
  file << contents;
  file.close();
  if (!file) throw Error("cannot write " + path.string() + ": " + std::strerror(errno));
}

}  // namespace warploom::compiler
