#pragma once

#include "toolchain/glsl/shaders.hpp"

namespace glslang {
class TIntermediate;
}

namespace warploom::toolchain::glsl {

// Refuses a tree so deep that glslang's recursion could overflow the stack.
void requireShallow(const ShaderSource& source, const glslang::TIntermediate& tree);

// Refuses, by name, the first use of a type, built-in variable or layout that the pipeline lacks.
// Merely to declare one is no use.
void requireSupport(const ShaderSource& source, const glslang::TIntermediate& tree);

}  // namespace warploom::toolchain::glsl
