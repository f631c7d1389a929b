#include "tlm/isa/texture/sampler.hpp"

#include "tlm/isa/texture/bilinear_quad.hpp"

namespace warploom::isa {
namespace {

struct OnFace {
  unsigned face;
  double s, t;  // in [0, 1]
};

// The faces are +x, -x, +y, -y, +z and -z.
OnFace project(const LaneCoordinates& direction) {
  const unsigned axis = majorAxis(direction);
  const double major = realOf(direction[axis]);
  const auto onFace = [&](double s, double t) {
    const double length = std::abs(major);
    return OnFace{2 * axis + (major < 0 ? 1 : 0), (s / length + 1) / 2, (t / length + 1) / 2};
  };
  const double x = realOf(direction[0]);
  const double y = realOf(direction[1]);
  const double z = realOf(direction[2]);
  if (axis == 0) return onFace(x < 0 ? z : -z, -y);
  return axis == 1 ? onFace(x, y < 0 ? -z : z) : onFace(z < 0 ? -x : x, -y);
}

}  // namespace

Sampler::Sampler(const WlTexture& texture, const Modifiers& instruction)
    : texture_(texture),
      shape_(instruction.shape),
      level_(instruction.level),
      takesIndices_(instruction.sourceType == Type::S32),
      takesQuads_(shape_ == Shape::Plane && suitsBilinearQuads(texture)),
      elementBytes_(wlElementBytes(&texture)) {
  if (texture.layout == WL_TEXTURE_BUFFER) {
    texture_.addressModes[0] = WL_ADDRESS_BORDER;
    std::ranges::fill(texture_.border, 0);
  }
  if (texture.levels == 0 || level_ == Level::Base) texture_.levels = 1;
  if (texture_.levels == 1 && texture.minFilter == texture.filter) level_ = Level::Base;
  if (!takesIndices_) {
    isLinear_[0] = instruction.gather != Gather::None || texture.filter == WL_FILTER_LINEAR;
    isLinear_[1] = texture.minFilter == WL_FILTER_LINEAR;
  }

  const bool isNormalised = texture.normalisedCoordinates != 0 || isCubemap(shape_);
  for (unsigned index = 0; index < texture_.levels; ++index) {
    const WlTextureLevel at = wlTextureLevel(&texture, index);
    const std::array sizes{at.width, at.height, at.depth};
    Mipmap& level = levels_[index];
    for (unsigned axis = 0; axis < sizes.size(); ++axis)
      level.axes[axis] = {sizes[axis], texture_.addressModes[axis], isNormalised};
    level.address = texture.address + at.offset;
    level.pitch = at.pitch;
    level.sliceBytes = texture.layout == WL_TEXTURE_TILED ? at.sliceBytes : at.pitch * at.height;
  }
}

void Sampler::locate(const WarpCoordinates& coordinates, LaneMask lanes,
                     Footprints& footprints) const {
  LevelChoices choices;
  if (level_ != Level::Base) chooseLevels(coordinates, lanes, choices);
  LaneMask linear = 0;
  LaneMask twoLevels = 0;
  for (const unsigned lane : BitsOf(lanes)) {
    linear |= LaneMask{isLinear_[choices[lane].minifies ? 1 : 0]} << lane;
    twoLevels |= LaneMask{choices[lane].weightOfNext != 0} << lane;
  }
  footprints.blendedAxes = linear != 0 ? axesOf(shape_) : 0;
  footprints.lanes = lanes;
  footprints.linear = linear;
  footprints.twoLevels = twoLevels;
  footprints.atBorder = 0;
  const unsigned perLevel = footprints.tapsPerLevel();
  for (unsigned tap = 0; tap < footprints.tapCount(); ++tap) {
    footprints.taps[tap].mask =
        ((tap & (perLevel - 1)) == 0 ? lanes : linear) & (tap < perLevel ? lanes : twoLevels);
  }

  const LaneMask left = takesQuads_ ? locateQuads(coordinates, choices, footprints) : lanes;
  switch (axesOf(shape_)) {
    case 1: return locateLanes<1>(coordinates, left, choices, footprints);
    case 2: return locateLanes<2>(coordinates, left, choices, footprints);
    default: return locateLanes<3>(coordinates, left, choices, footprints);
  }
}

void Sampler::chooseLevels(const WarpCoordinates& coordinates, LaneMask lanes,
                           LevelChoices& choices) const {
  for (unsigned first = 0; first < kMaxLanes; first += kQuadLanes) {
    if ((lanes >> first & firstLanes(kQuadLanes)) == 0) continue;
    const std::span<const LaneCoordinates, kQuadLanes> quad(&coordinates[first], kQuadLanes);
    const double ofQuad = level_ == Level::Explicit ? 0 : levelOfDetail(quad, shape_, texture_);
    if (level_ == Level::Implicit) {
      std::fill_n(&choices[first], kQuadLanes, chooseLevel(ofQuad, texture_));
      continue;
    }
    for (unsigned lane = first; lane < first + kQuadLanes; ++lane) {
      const std::uint32_t given = coordinates[lane][kLevelCoordinate];
      if (takesIndices_) {
        choices[lane].level = std::clamp(static_cast<std::int32_t>(given), 0, texture_.levels - 1);
      } else {
        choices[lane] = chooseLevel(ofQuad + realOf(given), texture_);
      }
    }
  }
}

LaneMask Sampler::locateQuads(const WarpCoordinates& coordinates, const LevelChoices& choices,
                              Footprints& footprints) const {
  LaneMask left = footprints.lanes;
  for (unsigned first = 0; first < kMaxLanes; first += kQuadLanes) {
    const LaneMask quad = firstLanes(kQuadLanes) << first;
    if ((footprints.linear & quad) == 0) continue;
    const LevelChoice choice = choices[first];
    const bool agrees =
        level_ < Level::Biased ||
        std::ranges::count(std::span(&choices[first], kQuadLanes), choice) == kQuadLanes;
    if (!agrees || !locateBilinearQuad(texture_, {&levels_[choice.level], choice.count()},
                                       coordinates, first, footprints))
      continue;
    for (unsigned lane = first; lane < first + kQuadLanes; ++lane)
      footprints.blends[lane].ofSecondLevel = choice.weightOfNext;
    left &= ~quad;
  }
  return left;
}

inline Sampler::Point Sampler::pointOf(const LaneCoordinates& coordinates) const {
  if (isCubemap(shape_)) {
    const OnFace onFace = project(coordinates);
    const std::uint32_t wanted = shape_ == Shape::Cubes ? coordinates[3] : 0;
    const std::uint32_t cube = std::min(wanted, texture_.depth / kCubeFaces - 1);
    return {{onFace.s, onFace.t}, cube * kCubeFaces + onFace.face};
  }
  const bool isLayered = shape_ == Shape::Lines || shape_ == Shape::Planes;
  return {{realOf(coordinates[0]), realOf(coordinates[1]), realOf(coordinates[2])},
          isLayered ? coordinates[axesOf(shape_)] : 0};
}

template <unsigned kAxes>
void Sampler::locateLanes(const WarpCoordinates& coordinates, LaneMask lanes,
                          const LevelChoices& choices, Footprints& footprints) const {
  const LaneMask linear = footprints.linear;
  const unsigned tapsPerLevel = footprints.tapsPerLevel();
  for (const unsigned lane : BitsOf(lanes)) {
    const LevelChoice choice = choices[lane];
    const Point point = pointOf(coordinates[lane]);
    Footprints::Blend& blend = footprints.blends[lane];
    blend.ofSecondLevel = choice.weightOfNext;
    for (unsigned which = 0; which < choice.count(); ++which) {
      const Mipmap& level = levels_[choice.level + which];
      Box box{};
      if (point.slice != 0)
        box[2].indices[0] = std::min<std::int64_t>(point.slice, level.axes[2].size() - 1);
      if ((linear & bit(lane)) != 0) {
#pragma GCC unroll 3
        for (unsigned axis = 0; axis < kAxes; ++axis)
          box[axis] = level.axes[axis].neighbours(point.position[axis]);
        place<kAxes>(level, box, which * tapsPerLevel, lane, footprints);
      } else {
#pragma GCC unroll 3
        for (unsigned axis = 0; axis < kAxes; ++axis) {
          const auto index = static_cast<std::int32_t>(coordinates[lane][axis]);
          box[axis].indices[0] = takesIndices_ ? level.axes[axis].confine(index)
                                               : level.axes[axis].nearest(point.position[axis]);
        }
        place<0>(level, box, which * tapsPerLevel, lane, footprints);
      }
      blend.inLevel[which] = {box[0].weight, box[1].weight, box[2].weight};
    }
  }
}

// In every layout, an address is the sum of one term for each axis.
template <unsigned kBlendedAxes>
[[gnu::always_inline]] inline void Sampler::place(const Mipmap& level, Box box, unsigned firstTap,
                                                  unsigned lane, Footprints& footprints) const {
  constexpr unsigned kTaps = 1U << kBlendedAxes;
  const bool isTiled = texture_.layout == WL_TEXTURE_TILED;
  const bool hasBlocks = texture_.kind == WL_TEXEL_ASTC;
  std::array<std::uint64_t, 2> columns{}, rows{}, slices{};
  std::array<unsigned, 2> blockColumns{}, blockRows{};
  std::int64_t anyIndex = 0;
#pragma GCC unroll 2
  for (unsigned side = 0; side < 2; ++side) {
    anyIndex |= box[0].indices[side] | box[1].indices[side] | box[2].indices[side];
    auto x = static_cast<std::uint32_t>(box[0].indices[side]);
    auto y = static_cast<std::uint32_t>(box[1].indices[side]);
    if (hasBlocks) {
      blockColumns[side] = x % texture_.blockWidth;
      blockRows[side] = y % texture_.blockHeight * texture_.blockWidth;
      x /= texture_.blockWidth;
      y /= texture_.blockHeight;
    }
    const std::uint64_t byte = std::uint64_t{x} * elementBytes_;
    columns[side] = isTiled ? wlTiledOffset(0, byte, 0) : byte;
    rows[side] = isTiled ? wlTiledOffset(level.pitch, 0, y) : y * level.pitch;
    slices[side] = level.address + box[2].indices[side] * level.sliceBytes;
  }
#pragma GCC unroll 8
  for (unsigned tap = 0; tap < kTaps; ++tap) {
    footprints.taps[firstTap + tap].address[lane] =
        columns[tap & 1] + rows[tap >> 1 & 1] + slices[tap >> 2];
  }
  if (!hasBlocks && anyIndex >= 0) return;
#pragma GCC unroll 8
  for (unsigned tap = 0; tap < kTaps; ++tap) {
    footprints.inBlock[firstTap + tap][lane] = blockColumns[tap & 1] + blockRows[tap >> 1 & 1];
    if ((box[0].indices[tap & 1] | box[1].indices[tap >> 1 & 1] | box[2].indices[tap >> 2]) < 0) {
      footprints.taps[firstTap + tap].mask &= ~bit(lane);
      footprints.atBorder |= bit(lane);
    }
  }
}

}  // namespace warploom::isa
