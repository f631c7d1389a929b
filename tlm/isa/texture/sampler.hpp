// A descriptor made ready for one form of tex: it says which texels each lane needs. It expects the
// host's default floating-point environment.
#pragma once

#include "tlm/isa/texture/level_of_detail.hpp"
#include "tlm/isa/texture/mipmap.hpp"

namespace warploom::isa {

class Sampler {
 public:
  // They must pass canSample.
  Sampler(const WlTexture& texture, const Modifiers& instruction);

  [[nodiscard]] const WlTexture& texture() const { return texture_; }

  // Of the taps, it sets only the addresses and masks.
  void locate(const WarpCoordinates& coordinates, LaneMask lanes, Footprints& footprints) const;

 private:
  // A lane's place, whatever the level.
  struct Point {
    std::array<double, 3> position;
    std::uint32_t slice;
  };

  using Box = std::array<TexelAxis::Neighbours, 3>;
  using LevelChoices = std::array<LevelChoice, kMaxLanes>;

  void chooseLevels(const WarpCoordinates& coordinates, LaneMask lanes,
                    LevelChoices& choices) const;
  // Returns the lanes that are left.
  LaneMask locateQuads(const WarpCoordinates& coordinates, const LevelChoices& choices,
                       Footprints& footprints) const;
  [[nodiscard]] Point pointOf(const LaneCoordinates& coordinates) const;
  template <unsigned kAxes>
  void locateLanes(const WarpCoordinates& coordinates, LaneMask lanes, const LevelChoices& choices,
                   Footprints& footprints) const;
  template <unsigned kBlendedAxes>
  void place(const Mipmap& level, Box box, unsigned firstTap, unsigned lane,
             Footprints& footprints) const;

  WlTexture texture_;
  Shape shape_;
  Level level_;
  bool takesIndices_;
  bool takesQuads_;
  std::array<bool, 2> isLinear_{};  // when magnified, and when minified
  unsigned elementBytes_;
  std::array<Mipmap, WL_MAX_TEXTURE_LEVELS> levels_;
};

}  // namespace warploom::isa
