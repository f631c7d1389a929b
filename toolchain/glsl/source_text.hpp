#pragma once

#include <string_view>

#include "toolchain/glsl/shaders.hpp"

namespace warploom::toolchain::glsl {

// For mistakes in declarations, whose lines glslang does not keep. It blames the first line that
// has `word` outside comments, or else line 1.
[[noreturn]] void refuseAt(const ShaderSource& source, std::string_view word,
                           std::string_view message);

// glslang recurses over a statement before we can see how deep it is. `expanded` is the source
// after its preprocessor.
void requireShortStatements(const ShaderSource& source, std::string_view expanded);

// glslang also visits every member of every structure within a structure, however many they are.
void requireSmallStructures(const ShaderSource& source, std::string_view expanded);

}  // namespace warploom::toolchain::glsl
