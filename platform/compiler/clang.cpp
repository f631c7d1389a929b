#include "platform/compiler/clang.hpp"

#include <unistd.h>

#include "io/tool.hpp"
#include "platform/compiler/compiler.hpp"

namespace warploom::compiler {
namespace {

constexpr const char* kOpenMp = "/usr/lib/llvm-19/lib/libomp.so";

}  // namespace

void runClang(std::initializer_list<Arguments> lists, const std::string& failure) {
  io::runTool(io::kClang, lists, failure);
}

void runHostCompiler(const std::string& compiler, std::initializer_list<Arguments> lists,
                     const std::string& failure) {
  if (compiler.empty()) return runClang(lists, failure);
  std::error_code absent;
  const bool isFolder = std::filesystem::is_directory(compiler, absent);
  const std::string command = isFolder ? compiler + "/g++" : compiler;
  io::runTool({command.c_str()}, lists, failure);
}

std::string asArgument(const std::filesystem::path& file) {
  return file.string().starts_with('@') ? "." / file : file;
}

std::string asOperand(const std::filesystem::path& file) {
  return asArgument(file.string().starts_with('-') ? "." / file : file);
}

std::string openMpLibrary() {
  if (access(kOpenMp, R_OK) != 0) {
    throw Error(kOpenMp + (" is missing" + io::installAdvice(kOpenMpPackage)));
  }
  return kOpenMp;
}

std::string deviceMathsLibrary() {
  return installed("share/warploom/maths.bc");
}

}  // namespace warploom::compiler
