#pragma once

#include "toolchain/glsl/parser.hpp"
#include "toolchain/spirv/constant_memory.hpp"

namespace warploom::toolchain::glsl {

// Those of which `function` reads any word, in the order of their offsets.
std::vector<Uniform> listUniforms(const ParsedShader& parsed, const spirv::Module& module,
                                  const spirv::ConstantMemory& constants,
                                  const ir::Function& function);

}  // namespace warploom::toolchain::glsl
