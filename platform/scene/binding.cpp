#include "platform/scene/binding.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace warploom::scene {
namespace {

using Kind = toolchain::Uniform::Kind;

[[noreturn]] void refuse(const Draw& draw, const std::string& cause) {
  throw SceneError(draw.origin + ": " + cause);
}

const Attribute* atLocation(const Mesh& mesh, unsigned location) {
  if (location < kStandardAttributes.size()) return mesh.find(kStandardAttributes[location]);
  std::size_t next = kStandardAttributes.size();
  for (const Attribute& attribute : mesh.attributes) {
    if (std::ranges::count(kStandardAttributes, attribute.name) != 0) continue;
    if (next++ == location) return &attribute;
  }
  return nullptr;
}

template <typename Integer>
bool holds(double value) {
  return value == std::floor(value) && value >= std::numeric_limits<Integer>::min() &&
         value <= std::numeric_limits<Integer>::max();
}

std::uint32_t word(const Draw& draw, const toolchain::Uniform& uniform, double value) {
  const auto require = [&](bool fits, const char* type) {
    if (fits) return;
    refuse(draw,
           fmt::format("the uniform '{}' is {}, and cannot hold {}", uniform.name, type, value));
  };
  switch (uniform.kind) {
    case Kind::Int: require(holds<std::int32_t>(value), "an int"); break;
    case Kind::Uint: require(holds<std::uint32_t>(value), "a uint"); break;
    case Kind::Bool: require(value == 0 || value == 1, "a bool"); break;
    default:
      require(std::abs(value) <= std::numeric_limits<float>::max(), "a float");
      return std::bit_cast<std::uint32_t>(static_cast<float>(value));
  }
  return static_cast<std::uint32_t>(static_cast<std::int64_t>(value));
}

}  // namespace

std::size_t attributeFor(const Scene& scene, const Draw& draw,
                         const toolchain::VertexInput& input) {
  const Mesh& mesh = scene.meshes.at(draw.mesh);
  const Attribute* found = mesh.find(input.name);
  // An input called "normal" must not get texture coordinates for want of normals.
  const bool isStandard = std::ranges::count(kStandardAttributes, input.name) != 0;
  if (!found && !isStandard && input.location) found = atLocation(mesh, *input.location);
  if (found) return found - mesh.attributes.data();

  std::string names;
  for (const Attribute& each : mesh.attributes) names += (names.empty() ? "" : ", ") + each.name;
  refuse(draw, fmt::format("the vertex shader reads '{}'{}, which the mesh '{}' lacks; it has {}",
                           input.name,
                           input.location ? fmt::format(" at location {}", *input.location) : "",
                           mesh.name, names.empty() ? "no attributes" : names));
}

std::vector<std::uint32_t> attributeWords(const Attribute& attribute, bool isInteger) {
  std::vector<std::uint32_t> words(attribute.values.size());
  std::ranges::transform(attribute.values, words.begin(), [&](float value) {
    return isInteger ? static_cast<std::uint32_t>(std::llround(value))
                     : std::bit_cast<std::uint32_t>(value);
  });
  return words;
}

bool isSampler(const toolchain::Uniform& uniform) {
  return uniform.kind == Kind::Sampler2d || uniform.kind == Kind::Sampler3d ||
         uniform.kind == Kind::SamplerCube;
}

std::optional<std::vector<std::uint32_t>> uniformWords(const Draw& draw,
                                                       const toolchain::Uniform& uniform) {
  const auto found = draw.uniforms.find(uniform.name);
  if (found == draw.uniforms.end()) {
    if (uniform.hasInitialiser) return std::nullopt;
    refuse(draw, fmt::format("the uniform '{}' has no initialiser, and the draw does not set it",
                             uniform.name));
  }
  if (found->second.size() != uniform.words) {
    refuse(draw, fmt::format("the uniform '{}' takes {} number{}, but is given {}", uniform.name,
                             uniform.words, uniform.words == 1 ? "" : "s", found->second.size()));
  }
  std::vector<std::uint32_t> words;
  words.reserve(uniform.words);
  for (const double value : found->second) words.push_back(word(draw, uniform, value));
  return words;
}

std::size_t textureFor(const Scene& scene, const Draw& draw, const toolchain::Uniform& sampler,
                       unsigned element) {
  const std::string indexed = fmt::format("{}[{}]", sampler.name, element);
  const std::string& name =
      sampler.elements > 1 || draw.textures.contains(indexed) ? indexed : sampler.name;
  if (sampler.kind == Kind::Sampler3d) {
    refuse(draw, fmt::format("'{}' is a sampler3D, but a scene's textures are 2D or cubes", name));
  }
  const auto found = draw.textures.find(name);
  if (found == draw.textures.end()) {
    refuse(draw, fmt::format("the draw gives the sampler '{}' no texture", name));
  }
  const Texture& texture = scene.textures.at(found->second);
  if (texture.isCube() != (sampler.kind == Kind::SamplerCube)) {
    refuse(draw, fmt::format("'{}' is a {}, but the texture '{}' is {}", name,
                             texture.isCube() ? "sampler2D" : "samplerCube", texture.name,
                             texture.isCube() ? "a cube" : "2D"));
  }
  return found->second;
}

}  // namespace warploom::scene
