#include "toolchain/glsl/shaders.hpp"

#include <fmt/core.h>

#include "toolchain/glsl/fragment_stage.hpp"
#include "toolchain/glsl/geometry_stage.hpp"
#include "toolchain/glsl/vertex_stage.hpp"

namespace warploom::toolchain {
namespace {

// A uniform's name stands for one value in all stages.
class UniformTypes {
 public:
  CompiledShader compile(glsl::Stage& stage) {
    CompiledShader shader = stage.compile();
    for (const Uniform& uniform : shader.uniforms) {
      const Uniform& first = byName_.try_emplace(uniform.name, uniform).first->second;
      if (first.kind == uniform.kind && first.words == uniform.words) continue;
      stage.refuse(
          uniform.name.substr(0, uniform.name.find_first_of(".[")),
          fmt::format("uniform '{}' is declared elsewhere with another type", uniform.name));
    }
    return shader;
  }

 private:
  std::map<std::string, Uniform> byName_;
};

}  // namespace

LinkedShaders linkShaders(const ShaderSources& sources, const Config& config) {
  glsl::VertexStage vertex(sources.vertex, config);
  std::optional<glsl::GeometryStage> geometry;
  if (sources.geometry) geometry.emplace(*sources.geometry, config);
  glsl::FragmentStage fragment(sources.fragment, config);

  // Backwards, for what a stage need not write may be all that it reads an input for.
  UniformTypes uniforms;
  LinkedShaders linked;
  fragment.survey();
  linked.fragment = uniforms.compile(fragment);
  linked.linkage = fragment.linkage();
  const glsl::Stage* next = &fragment;
  if (geometry) {
    geometry->feed(fragment);
    geometry->survey();
    linked.geometry = uniforms.compile(*geometry);
    linked.geometryInputVertices = geometry->inputVertices();
    geometry->describeIn(linked.linkage);
    next = &*geometry;
  }
  vertex.feed(*next);
  vertex.survey();
  linked.vertex = uniforms.compile(vertex);
  linked.inputs = vertex.attributes();
  if (vertex.writesPointSize() || (geometry && geometry->writesPointSize())) {
    linked.linkage.flags |= WL_SHADER_POINT_SIZE;
  }
  return linked;
}

}  // namespace warploom::toolchain
