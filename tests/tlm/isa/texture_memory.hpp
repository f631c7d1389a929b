// One texture in a memory of its own, fetched from as fast mode does.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <vector>

#include "tlm/isa/texture/untimed_fetch.hpp"

namespace warploom::isa {

class TextureMemory : private GlobalMemory {
 public:
  using Colour = std::array<float, 4>;

  TextureMemory(const WlTexture& texture, std::span<const std::byte> texels)
      : bytes_(kTexels + texels.size()) {
    WlTexture placed = texture;
    placed.address += kTexels;
    std::memcpy(bytes_.data(), &placed, sizeof placed);
    std::memcpy(&bytes_[kTexels], texels.data(), texels.size());
  }

  // A colour for each lane that is given; those outside `active` stay zero.
  std::vector<Colour> fetch(Modifiers instruction, const std::vector<LaneCoordinates>& lanes,
                            LaneMask active = ~LaneMask{0}) {
    std::array<std::uint32_t, 4 * kMaxLanes> rows{};
    instruction.type = Type::B128;
    TextureOperands operands{instruction, active & firstLanes(lanes.size()), kMaxLanes,
                             rows.data()};
    std::ranges::copy(lanes, operands.coordinates.begin());
    EXPECT_FALSE(textures_.fetch(operands));
    std::vector<Colour> colours(lanes.size());
    for (std::size_t lane = 0; lane < lanes.size(); ++lane) {
      for (unsigned channel = 0; channel < 4; ++channel)
        colours[lane][channel] = std::bit_cast<float>(rows[channel * kMaxLanes + lane]);
    }
    return colours;
  }

 private:
  static constexpr std::size_t kTexels = WL_TILE_BYTES;

  Fault perform(const Access& access) override {
    const LaneMask left = loadLanes(access, access.mask, [&](std::uint64_t address) {
      return address < bytes_.size() ? &bytes_[address] : nullptr;
    });
    return left == 0 ? Fault{} : access.faultAt(FaultKind::Unmapped, lowestBit(left));
  }

  std::vector<std::uint8_t> bytes_;
  AstcBlocks astc_;
  UntimedTextures textures_{*this, &astc_};
};

}  // namespace warploom::isa
