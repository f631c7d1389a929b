#pragma once

#include <array>
#include <cstdint>

#include "firmware/include/warploom/texture.h"

namespace warploom::isa {

// A texel's bytes as memory holds them, or its four channels as registers do.
using Texel = std::array<std::uint32_t, 4>;

// How a texel's bytes become channels. Those of an ASTC texel are the decoded ones.
class TexelFormat {
 public:
  TexelFormat() = default;
  explicit TexelFormat(const WlTexture& texture)
      : kind_(texture.kind == WL_TEXEL_ASTC ? unsigned{WL_TEXEL_UNSIGNED_NORMALISED}
                                            : texture.kind),
        channels_(texture.channels),
        bits_(8U * texture.channelBytes) {}

  [[nodiscard]] bool exists() const;
  [[nodiscard]] unsigned bytes() const { return channels_ * bits_ / 8; }
  [[nodiscard]] bool givesFloats() const { return kind_ >= WL_TEXEL_FLOAT; }
  [[nodiscard]] bool isRgba8() const {
    return kind_ == WL_TEXEL_UNSIGNED_NORMALISED && channels_ == 4 && bits_ == 8;
  }

  // A channel that the format lacks reads as 0, or as 1 if it is the fourth.
  [[nodiscard]] std::uint32_t channel(const Texel& stored, unsigned index) const;

 private:
  unsigned kind_ = 0;
  unsigned channels_ = 0;
  unsigned bits_ = 0;  // of a channel
};

}  // namespace warploom::isa
