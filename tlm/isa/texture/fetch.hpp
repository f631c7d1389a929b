// A warp's tex instruction, as loads that either simulation mode can perform.
#pragma once

#include <span>

#include "tlm/isa/texture/astc_blocks.hpp"
#include "tlm/isa/texture/filter.hpp"
#include "tlm/isa/texture/sampler.hpp"

namespace warploom::isa {

// A copy of the instruction's sources, whose registers may be written while it is under way.
struct TextureOperands {
  void read(const Decoded& decoded, Warp& warp, LaneMask guarded);

  // That of the lowest lane still to be served. Lanes may name different textures.
  [[nodiscard]] std::uint64_t nextHandle() const { return handles[lowestBit(unserved)]; }
  [[nodiscard]] Fault faultOfNextHandle(FaultKind kind) const {
    return {.kind = kind, .address = nextHandle(), .thread = lowestBit(unserved)};
  }

  Modifiers modifiers;
  LaneMask unserved = 0;
  unsigned lanes = 0;
  std::uint32_t* result = nullptr;
  std::array<std::uint64_t, kMaxLanes> handles{};
  WarpCoordinates coordinates{};  // of every lane, guarded or not
};

// The lanes of an instruction that name one texture.
class TextureFetch {
 public:
  // Takes those with the next handle, which led to `sampler`, out of the operands' unserved lanes.
  void start(TextureOperands& operands, const Sampler& sampler);

  [[nodiscard]] const Footprints& footprints() const { return footprints_; }
  [[nodiscard]] unsigned texelBytes() const { return filter_.texelBytes(); }
  [[nodiscard]] std::span<const Access> taps() const {
    return {footprints_.taps.data(), footprints_.tapCount()};
  }

  // Writes the result, once the taps have been performed. Only an ASTC texture needs `astc`.
  void filter(AstcBlocks* astc);

 private:
  Filter filter_;
  AstcShape block_;  // empty unless the texture is compressed
  std::uint32_t* result_ = nullptr;
  Footprints footprints_;
  std::array<std::uint32_t, Footprints::kMaxTaps * kWidestOperand * kMaxLanes> texels_{};
};

}  // namespace warploom::isa
