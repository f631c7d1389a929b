#pragma once

#include "tlm/isa/warp/access.hpp"

namespace warploom::isa {

inline constexpr unsigned kWeightBits = 8;
inline constexpr unsigned kWholeWeight = 1U << kWeightBits;

// The texels that the lanes of one fetch blend, and how much of each. Bit n of a tap's number says
// whether it is the upper texel on axis n, and the bit above those whether it is in a second level.
struct Footprints {
  static constexpr unsigned kMaxTaps = 16;

  using Weights = std::array<std::uint8_t, 3>;  // of the upper texel on each axis, in 256ths

  struct Blend {
    std::array<Weights, 2> inLevel;
    std::uint8_t ofSecondLevel;
  };

  [[nodiscard]] unsigned tapsPerLevel() const { return 1U << blendedAxes; }
  [[nodiscard]] unsigned tapCount() const { return tapsPerLevel() * (twoLevels != 0 ? 2 : 1); }

  unsigned blendedAxes = 0;  // for a linear lane
  LaneMask lanes = 0;
  LaneMask linear = 0;  // the others have one tap in a level, and weights of 0
  LaneMask twoLevels = 0;
  LaneMask atBorder = 0;  // those with the border's colour for some tap
  std::array<Blend, kMaxLanes> blends{};
  // A load for each tap, without the lanes that lack it or for which it is the border.
  std::array<Access, kMaxTaps> taps;
  // Which texel of an ASTC block each tap means, counted row by row.
  std::array<std::array<std::uint8_t, kMaxLanes>, kMaxTaps> inBlock{};
};

}  // namespace warploom::isa
