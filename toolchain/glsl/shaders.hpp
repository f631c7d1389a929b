// From the GLSL of one draw's shaders to machine code for one chip. The code keeps to the
// conventions of firmware/include/warploom/graphics.h.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "firmware/include/warploom/graphics.h"
#include "tlm/config/config.hpp"
#include "toolchain/kernel.hpp"

namespace warploom::toolchain {

struct ShaderSource {
  std::string name;  // for messages
  std::string text;

  auto operator<=>(const ShaderSource&) const = default;
};

struct ShaderSources {
  ShaderSource vertex;
  std::optional<ShaderSource> geometry;
  ShaderSource fragment;

  auto operator<=>(const ShaderSources&) const = default;
};

// A scalar, vector, matrix or sampler, or an array of one. Structures are taken apart, so a name
// may be "lights[1].colour"; a block's members go by their own names.
struct Uniform {
  enum class Kind : std::uint8_t { Float, Int, Uint, Bool, Sampler2d, Sampler3d, SamplerCube };

  std::string name;
  Kind kind = Kind::Float;
  // In words, with no gaps, a matrix column by column. A Bool is 0 or 1, and a sampler is the two
  // words of its descriptor's address.
  unsigned words = 0;
  unsigned elements = 1;  // of an array; `words` covers them all
  unsigned offset = 0;    // bytes into the constants
  bool hasInitialiser = false;
};

struct CompiledShader {
  Kernel kernel;
  unsigned vertexWords = 0;
  std::vector<std::uint8_t> constants;  // with the uniforms' initialisers, or else zeros
  std::vector<Uniform> uniforms;        // those that it uses
};

// The draw's attributes must be these, in this order.
struct VertexInput {
  std::string name;
  std::optional<unsigned> location;  // if the source gives one
  unsigned rows = 0;
  bool isInteger = false;
};

struct LinkedShaders {
  CompiledShader vertex;
  std::optional<CompiledShader> geometry;
  CompiledShader fragment;
  std::vector<VertexInput> inputs;  // those that the vertex shader uses
  unsigned geometryInputVertices = 0;
  WlLinkage linkage{};
};

// Throws CompileError, whose message starts with "name:line:" if a line is to blame.
LinkedShaders linkShaders(const ShaderSources& sources, const Config& config);

}  // namespace warploom::toolchain
