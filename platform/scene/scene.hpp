// One frame as plain data, for any chip. Conventions are OpenGL's.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "firmware/include/warploom/graphics.h"
#include "firmware/include/warploom/texture.h"
#include "platform/scene/error.hpp"
#include "platform/scene/image.hpp"
#include "platform/scene/mesh.hpp"
#include "toolchain/glsl/shaders.hpp"

namespace warploom::scene {

inline constexpr unsigned kMaxDraws = 65536;

enum class MipFilter : std::uint8_t { None, Nearest, Linear };

struct Sampler {
  WlTextureFilter minFilter = WL_FILTER_LINEAR;
  WlTextureFilter magFilter = WL_FILTER_LINEAR;
  MipFilter mipFilter = MipFilter::Linear;
  std::array<WlAddressMode, 2> wrap{WL_ADDRESS_WRAP, WL_ADDRESS_WRAP};  // never a border
};

struct Texture {
  std::string name;
  // One face, or a cube's six: +x, -x, +y, -y, +z, -z. Each has every level, down to 1 by 1.
  std::vector<std::vector<Image>> faces;
  Sampler sampler;
  bool mayCompress = true;

  [[nodiscard]] bool isCube() const { return faces.size() == 6; }
};

// The fields of WlDraw with these names; `flags` is its `state`.
struct DrawState {
  std::uint8_t flags = WL_DEPTH_WRITE;
  std::uint8_t depthCompare = WL_LESS;
  std::uint8_t colourMask = 0xf;
  WlBlendRule colourBlend{WL_BLEND_ADD, WL_FACTOR_ONE, WL_FACTOR_ZERO};
  WlBlendRule alphaBlend = colourBlend;
  WlStencilFace frontStencil{WL_ALWAYS, WL_STENCIL_KEEP, WL_STENCIL_KEEP, WL_STENCIL_KEEP};
  WlStencilFace backStencil = frontStencil;
  std::uint8_t stencilReference = 0;
  std::uint8_t stencilReadMask = 0xff;
  std::uint8_t stencilWriteMask = 0xff;

  void set(unsigned bits, bool on) { flags = on ? flags | bits : flags & ~bits; }
};

struct Draw {
  std::string origin;  // for messages: "scene.toml:12", or a model's file
  std::size_t mesh = 0;
  std::size_t program = 0;
  DrawState state;
  // Matrices go column by column. A shader need not use them all; see binding.hpp.
  std::map<std::string, std::vector<double>> uniforms;
  std::map<std::string, std::size_t> textures;  // by the sampler's name, such as "maps[1]"
};

struct Scene {
  unsigned width = 1024;
  unsigned height = 768;
  unsigned samples = 1;  // or 4
  std::array<float, 4> clearColour{0, 0, 0, 1};
  float clearDepth = 1;
  std::uint8_t clearStencil = 0;

  std::vector<Mesh> meshes;
  std::vector<Texture> textures;
  std::vector<toolchain::ShaderSources> programs;
  std::vector<Draw> draws;

  std::map<std::string, std::string> parameters;  // a scene file's, with the values that they took
  std::vector<std::filesystem::path> files;       // all that were read: absolute, and each once
  std::vector<std::string> warnings;
};

}  // namespace warploom::scene
