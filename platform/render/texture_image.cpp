#include "platform/render/texture_image.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <memory>
#include <stdexcept>

#include "tlm/isa/texture/astc_codec.hpp"

namespace warploom::render {
namespace {

using isa::AstcCodec;

constexpr unsigned kChannels = 4;

template <class... Arguments>
[[noreturn]] void refuse(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  throw std::invalid_argument(fmt::format(format, std::forward<Arguments>(arguments)...));
}

std::size_t texelBytesOfSlice(const WlTextureLevel& level) {
  return std::size_t{level.width} * level.height * kChannels;
}

WlTexture describe(std::span<const TextureLevel> levels, const TextureOptions& options) {
  if (levels.empty() || levels.size() > WL_MAX_TEXTURE_LEVELS)
    refuse("a texture has 1 to {} levels, not {}", int{WL_MAX_TEXTURE_LEVELS}, levels.size());
  if (levels[0].rgba.empty()) refuse("a texture has no texels");
  WlTexture texture{};
  texture.width = levels[0].width;
  texture.height = levels[0].height;
  texture.depth = levels[0].depth;
  texture.layout = WL_TEXTURE_TILED;
  texture.kind = options.compresses ? WL_TEXEL_ASTC : WL_TEXEL_UNSIGNED_NORMALISED;
  texture.channels = kChannels;
  texture.channelBytes = 1;
  texture.filter = options.magFilter;
  texture.normalisedCoordinates = 1;
  std::ranges::copy(options.wrap, texture.addressModes);
  texture.levels = levels.size();
  texture.minFilter = options.minFilter;
  texture.mipFilter = options.mipFilter;
  texture.halvesDepth = options.isVolume ? 1 : 0;
  std::memcpy(texture.border, options.border.data(), sizeof texture.border);
  if (options.compresses) {
    const auto [width, height] = options.block;
    if (!isa::AstcShape{width, height}.exists())
      refuse("ASTC has no block of {}x{}", width, height);
    texture.blockWidth = width;
    texture.blockHeight = height;
  }
  texture.pitch = wlTiledPitch(&texture, texture.width);
  return texture;
}

void checkLevel(const TextureLevel& given, const WlTextureLevel& wanted, unsigned index) {
  if (given.width != wanted.width || given.height != wanted.height || given.depth != wanted.depth) {
    refuse("level {} of a texture is {}x{}x{}, not {}x{}x{}", index, given.width, given.height,
           given.depth, wanted.width, wanted.height, wanted.depth);
  }
  const std::size_t bytes = texelBytesOfSlice(wanted) * wanted.depth;
  if (given.rgba.size() != bytes)
    refuse("level {} of a texture has {} bytes, not {}", index, given.rgba.size(), bytes);
}

// Calls visit(packed, tiled, bytes) for each run of a slice that lies together both in the image
// and where its rows, of texels or blocks, are packed one after another.
template <class Visit>
void forEachRun(const WlTexture& texture, const WlTextureLevel& level, unsigned slice,
                Visit visit) {
  const std::size_t rowBytes =
      wlTexelBlocks(level.width, texture.blockWidth) * wlElementBytes(&texture);
  const std::size_t rows = wlTexelBlocks(level.height, texture.blockHeight);
  const std::size_t start = level.offset + slice * level.sliceBytes;
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t x = 0; x < rowBytes; x += WL_SECTOR_WIDTH) {
      visit(row * rowBytes + x, start + wlTiledOffset(level.pitch, x, row),
            std::min<std::size_t>(WL_SECTOR_WIDTH, rowBytes - x));
    }
  }
}

std::unique_ptr<AstcCodec> codecFor(const WlTexture& texture, AstcCodec::Use use) {
  if (texture.kind != WL_TEXEL_ASTC) return nullptr;
  return std::make_unique<AstcCodec>(isa::AstcShape{texture.blockWidth, texture.blockHeight}, use);
}

}  // namespace

TextureImage makeTextureImage(std::span<const TextureLevel> levels, const TextureOptions& options) {
  const WlTexture texture = describe(levels, options);
  for (unsigned index = 0; index < levels.size(); ++index)
    checkLevel(levels[index], wlTextureLevel(&texture, index), index);

  TextureImage image{texture,
                     std::vector<std::uint8_t>(wlTextureLevel(&texture, texture.levels).offset)};
  const auto codec = codecFor(texture, AstcCodec::Use::Compress);
  for (unsigned index = 0; index < levels.size(); ++index) {
    const WlTextureLevel level = wlTextureLevel(&texture, index);
    const std::size_t sliceBytes = texelBytesOfSlice(level);
    for (unsigned slice = 0; slice < level.depth; ++slice) {
      std::span rows = std::span(levels[index].rgba).subspan(slice * sliceBytes, sliceBytes);
      std::vector<std::uint8_t> blocks;
      if (codec) rows = blocks = codec->compress(rows, level.width, level.height);
      forEachRun(texture, level, slice,
                 [&](std::size_t packed, std::size_t tiled, std::size_t bytes) {
                   std::memcpy(&image.bytes[tiled], &rows[packed], bytes);
                 });
    }
  }
  return image;
}

std::vector<TextureLevel> decodedLevels(const TextureImage& image) {
  const WlTexture& texture = image.descriptor;
  const auto codec = codecFor(texture, AstcCodec::Use::Decompress);
  std::vector<TextureLevel> levels;
  for (unsigned index = 0; index < texture.levels; ++index) {
    const WlTextureLevel level = wlTextureLevel(&texture, index);
    const std::size_t sliceBytes = texelBytesOfSlice(level);
    std::vector<std::uint8_t> rgba(sliceBytes * level.depth);
    std::vector<std::uint8_t> blocks(codec ? level.sliceBytes : 0);
    for (unsigned slice = 0; slice < level.depth; ++slice) {
      std::uint8_t* texels = &rgba[slice * sliceBytes];
      std::uint8_t* rows = codec ? blocks.data() : texels;
      forEachRun(texture, level, slice,
                 [&](std::size_t packed, std::size_t tiled, std::size_t bytes) {
                   std::memcpy(rows + packed, &image.bytes[tiled], bytes);
                 });
      if (codec) codec->decompress(blocks, level.width, level.height, texels);
    }
    levels.push_back({level.width, level.height, level.depth, std::move(rgba)});
  }
  return levels;
}

}  // namespace warploom::render
