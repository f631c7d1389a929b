// From GLSL of any version to SPIR-V, by glslang.
#pragma once

#include <set>

#include "tlm/isa/launch.hpp"
#include "toolchain/glsl/shaders.hpp"

namespace warploom::toolchain::glsl {

struct ParsedShader {
  std::vector<std::uint32_t> spirv;
  // As "Structure.member". In a uniform block, SPIR-V has them as unsigned integers.
  std::set<std::string> booleanMembers;
};

ParsedShader parse(const ShaderSource& source, isa::Stage stage);

}  // namespace warploom::toolchain::glsl
