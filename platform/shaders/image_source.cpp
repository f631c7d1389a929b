#include "platform/shaders/image_source.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "firmware/include/warploom/shaders.h"
#include "platform/compiler/features.hpp"

namespace warploom::shaders {
namespace {

using toolchain::CompiledShader;

// A compound literal, as C has no empty array.
template <class Element, class Spell>
std::string arrayOf(const char* type, const std::vector<Element>& elements, Spell spell) {
  if (elements.empty()) return "NULL";
  std::string text = fmt::format("(const {}[]){{\n", type);
  for (const Element& element : elements) text += spell(element) + ",\n";
  return text + "}";
}

std::string hexadecimal(std::uint64_t value) {
  return fmt::format("{:#x}", value);
}

std::string stageOf(const CompiledShader& shader) {
  return fmt::format(
      "{{.code = {},\n.constants = {},\n"
      ".shader = {{.codeWords = {}, .constantsBytes = {}, .registers = {}, .vertexWords = {}}}}}",
      arrayOf("uint64_t", shader.kernel.code, hexadecimal),
      arrayOf("uint8_t", shader.constants, hexadecimal), shader.kernel.code.size(),
      shader.constants.size(), shader.kernel.registers, shader.vertexWords);
}

std::string linkageOf(const WlLinkage& linkage) {
  return fmt::format(
      "{{.flat = {:#x}, .linear = {:#x}, .varyings = {}, .flags = {},\n"
      ".geometryTopology = {}, .geometryLanes = {}, .geometryVertices = {}}}",
      linkage.flat, linkage.linear, linkage.varyings, linkage.flags, linkage.geometryTopology,
      linkage.geometryLanes, linkage.geometryVertices);
}

// GLSL's names need no escapes.
std::string inputOf(const toolchain::VertexInput& input) {
  return fmt::format(R"({{"{}", {}}})", input.name, input.rows);
}

}  // namespace

std::string imageSource(const std::string& name, const toolchain::LinkedShaders& shaders,
                        const Config& config) {
  const CompiledShader absent;
  const std::array<const CompiledShader*, WL_STAGES> byStage{
      &shaders.vertex, shaders.geometry ? &*shaders.geometry : &absent, &shaders.fragment};
  std::string stages;
  std::vector<std::string> uniforms;
  std::uint32_t features = 0;
  unsigned localBytes = 0;
  for (unsigned stage = 0; stage < WL_STAGES; ++stage) {
    const CompiledShader& shader = *byStage[stage];
    stages += stageOf(shader) + ",\n";
    features |= compiler::featuresOf(shader.kernel, config).required;
    localBytes = std::max(localBytes, shader.kernel.localBytes);
    for (const toolchain::Uniform& uniform : shader.uniforms) {
      uniforms.push_back(fmt::format(R"({{"{}", {}, {}, {}}})", uniform.name, stage, uniform.offset,
                                     4 * uniform.words));
    }
  }
  return fmt::format(
      "#include \"firmware/include/warploom/shaders.h\"\n"
      "const WlShaderImage {} = {{\n"
      ".version = {}, .isaVersion = {}, .features = {:#x}, .warpSize = {}, .addressBits = {},\n"
      ".localBytes = {}, .geometryCorners = {},\n.linkage = {},\n.stages = {{{}}},\n"
      ".uniforms = {}, .uniformCount = {},\n.inputs = {}, .inputCount = {}}};\n",
      name, int{WL_SHADER_IMAGE_VERSION}, isa::kVersion, features, config.sm.warpSize,
      compiler::addressBitsOfCode(config), localBytes, shaders.geometryInputVertices,
      linkageOf(shaders.linkage), stages, arrayOf("WlUniform", uniforms, std::identity()),
      uniforms.size(), arrayOf("WlInput", shaders.inputs, inputOf), shaders.inputs.size());
}

}  // namespace warploom::shaders
