#pragma once

#include <initializer_list>
#include <string>

#include "platform/compiler/options.hpp"

namespace warploom::compiler {

// Runs clang, without a shell, on these lists of arguments joined. Throws Error, saying `failure`
// if clang ran and failed.
void runClang(std::initializer_list<Arguments> lists, const std::string& failure);

// libclc's maths functions as bitcode. Throws Error if they are not installed.
std::string deviceMathsLibrary();

}  // namespace warploom::compiler
