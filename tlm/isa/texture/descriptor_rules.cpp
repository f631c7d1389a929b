#include "tlm/isa/texture/descriptor_rules.hpp"

#include <algorithm>

#include "tlm/isa/texture/astc_codec.hpp"
#include "tlm/isa/texture/coordinates.hpp"
#include "tlm/isa/texture/texel_format.hpp"

namespace warploom::isa {
namespace {

static_assert(sizeof(WlTexture) == WL_TEXTURE_ALIGNMENT);

bool hasValidFormat(const WlTexture& texture) {
  const TexelFormat format(texture);
  if (texture.kind != WL_TEXEL_ASTC)
    return format.exists() && texture.blockWidth == 0 && texture.blockHeight == 0;
  return format.isRgba8() && texture.layout == WL_TEXTURE_TILED &&
         AstcShape{texture.blockWidth, texture.blockHeight}.exists();
}

bool hasValidLayout(const WlTexture& texture) {
  const auto isAligned = [&](unsigned address, unsigned pitch) {
    return texture.address % address == 0 && texture.pitch % pitch == 0 && texture.width != 0 &&
           texture.height != 0 && texture.depth != 0;
  };
  const unsigned bytes = wlElementBytes(&texture);
  switch (texture.layout) {
    case WL_TEXTURE_BUFFER: return texture.address % bytes == 0;
    case WL_TEXTURE_PITCHED: return isAligned(bytes, bytes);
    case WL_TEXTURE_TILED: return isAligned(WL_TILE_BYTES, WL_TILE_WIDTH);
    default: return false;
  }
}

bool hasValidLevels(const WlTexture& texture) {
  if (texture.levels > WL_MAX_TEXTURE_LEVELS || texture.halvesDepth > 1) return false;
  return texture.levels <= 1 ||
         (texture.layout == WL_TEXTURE_TILED && texture.normalisedCoordinates != 0);
}

bool hasValidSampling(const WlTexture& texture) {
  const bool blends = texture.filter == WL_FILTER_LINEAR || texture.minFilter == WL_FILTER_LINEAR ||
                      texture.mipFilter == WL_MIP_LINEAR;
  return std::max(texture.filter, texture.minFilter) <= WL_FILTER_LINEAR &&
         texture.mipFilter <= WL_MIP_LINEAR && (!blends || TexelFormat(texture).givesFloats()) &&
         texture.normalisedCoordinates <= 1 &&
         std::ranges::max(texture.addressModes) <= WL_ADDRESS_BORDER;
}

bool suits(const WlTexture& texture, const Modifiers& instruction) {
  if (texture.layout == WL_TEXTURE_BUFFER)
    return instruction.shape == Shape::Line && instruction.sourceType == Type::S32;
  return !isCubemap(instruction.shape) ||
         (texture.depth % kCubeFaces == 0 && texture.halvesDepth == 0);
}

}  // namespace

bool canSample(const WlTexture& texture, const Modifiers& instruction) {
  return hasValidFormat(texture) && hasValidLayout(texture) && hasValidLevels(texture) &&
         hasValidSampling(texture) && std::ranges::max(texture.reserved) == 0 &&
         suits(texture, instruction);
}

}  // namespace warploom::isa
