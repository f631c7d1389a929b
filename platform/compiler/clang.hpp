#pragma once

#include <initializer_list>
#include <string>

#include "platform/compiler/options.hpp"

namespace warploom::compiler {

// Runs clang, without a shell, on these lists of arguments joined. Throws Error, saying `failure`
// if clang ran and failed.
void runClang(std::initializer_list<Arguments> lists, const std::string& failure);

// The same with the compiler, or the folder of g++, that -ccbin gives; with clang if it is empty.
void runHostCompiler(const std::string& compiler, std::initializer_list<Arguments> lists,
                     const std::string& failure);

// A compiler would take a leading @ to name a file of further arguments.
std::string asArgument(const std::filesystem::path& file);
// The same for what is certainly a file, whose leading dash would make it a flag.
std::string asOperand(const std::filesystem::path& file);

inline constexpr const char* kOpenMpPackage = "libomp-19-dev";
// Throws Error if it is not installed.
std::string openMpLibrary();

// The maths functions of device code, as bitcode. Throws Error if they are not installed.
std::string deviceMathsLibrary();

}  // namespace warploom::compiler
