// RGBA8 images laid out as the texture units read them.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "firmware/include/warploom/texture.h"

namespace warploom::render {

// One mipmap level. A cube's has six slices: +x, -x, +y, -y, +z and -z.
struct TextureLevel {
  unsigned width = 0;
  unsigned height = 0;
  unsigned depth = 1;
  std::vector<std::uint8_t> rgba;  // slice after slice; row 0 of each is t = 0

  bool operator==(const TextureLevel&) const = default;
};

struct TextureOptions {
  WlTextureFilter magFilter = WL_FILTER_LINEAR;
  WlTextureFilter minFilter = WL_FILTER_LINEAR;
  WlMipFilter mipFilter = WL_MIP_LINEAR;
  std::array<WlAddressMode, 3> wrap{WL_ADDRESS_WRAP, WL_ADDRESS_WRAP, WL_ADDRESS_WRAP};
  std::array<float, 4> border{};
  bool isVolume = false;    // the slices are a third dimension, not faces or layers
  bool compresses = false;  // each slice, to ASTC
  std::array<unsigned, 2> block{4, 4};
};

struct TextureImage {
  WlTexture descriptor{};  // its address is 0; add that of the bytes, a multiple of WL_TILE_BYTES
  std::vector<std::uint8_t> bytes;
};

// Each level has half the size of the one before, rounded down and at least 1; the list may end
// before 1x1. Otherwise it throws std::invalid_argument.
TextureImage makeTextureImage(std::span<const TextureLevel> levels, const TextureOptions& options);

// The texels that a fetch sees, which compression has changed.
std::vector<TextureLevel> decodedLevels(const TextureImage& image);

}  // namespace warploom::render
