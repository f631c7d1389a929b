#include "platform/compiler/clang.hpp"

#include <unistd.h>

#include "platform/compiler/compiler.hpp"
#include "platform/compiler/tool.hpp"

namespace warploom::compiler {
namespace {

constexpr Tool kClang = {"clang++-19", "clang-19 libclc-19"};
constexpr const char* kLibclc = "/usr/lib/clc/nvptx64--nvidiacl.bc";

}  // namespace

void runClang(std::initializer_list<Arguments> lists, const std::string& failure) {
  runTool(kClang, lists, failure);
}

std::string deviceMathsLibrary() {
  if (access(kLibclc, R_OK) != 0) throw Error(kLibclc + (" is missing" + installAdvice(kClang)));
  return kLibclc;
}

}  // namespace warploom::compiler
