#include "tlm/isa/texture/filter.hpp"

#include "tlm/isa/lanes/nan.hpp"
#include "tlm/isa/texture/coordinates.hpp"

namespace warploom::isa {
namespace {

[[gnu::always_inline]] inline int weightOf(unsigned tap, const Footprints::Weights& weights,
                                           unsigned axes) {
  int weight = 1;
#pragma GCC unroll 3
  for (unsigned axis = 0; axis < axes; ++axis)
    weight *= (tap >> axis & 1) != 0 ? weights[axis] : int{kWholeWeight} - weights[axis];
  return weight;
}

// The weighted mean of a lane's texels, given their weighted sum in each level.
template <class SumOfLevel>
[[gnu::always_inline]] inline auto meanOf(const Footprints::Blend& blend, unsigned axes,
                                          SumOfLevel sumOfLevel) {
  const double unit = 1.0 / (1U << kWeightBits * axes);
  if (blend.ofSecondLevel == 0) return sumOfLevel(0) * unit;
  const double second = blend.ofSecondLevel * (unit / kWholeWeight);
  return sumOfLevel(0) * (unit - second) + sumOfLevel(1) * second;
}

// Normalised RGBA8 takes the same steps as any format, but on all channels at once and by a table.

constexpr auto kNormalised = [] {
  std::array<double, 256> values{};
  for (unsigned byte = 0; byte < values.size(); ++byte)
    values[byte] = static_cast<float>(byte) / 255;
  return values;
}();

struct Colour {
  using Pair = double __attribute__((vector_size(16)));

  Colour operator*(double x) const { return {redGreen * x, blueAlpha * x}; }
  Colour operator+(const Colour& x) const {
    return {redGreen + x.redGreen, blueAlpha + x.blueAlpha};
  }

  Pair redGreen;
  Pair blueAlpha;
};

Colour colourOf(std::uint32_t texel) {
  return {Colour::Pair{kNormalised[texel & 0xff], kNormalised[texel >> 8 & 0xff]},
          Colour::Pair{kNormalised[texel >> 16 & 0xff], kNormalised[texel >> 24]}};
}

// A tap that a lane lacks holds some old texel, and has no weight.
template <unsigned kAxes>
[[gnu::flatten]] void filterRgba8(const Footprints& footprints, LaneMask lanes, unsigned channels,
                                  std::uint32_t* result) {
  constexpr unsigned kTaps = 1U << kAxes;
  const std::size_t stride = footprints.taps[0].lanes;
  for (const unsigned lane : BitsOf(lanes)) {
    const Footprints::Blend& blend = footprints.blends[lane];
    const Colour mean = meanOf(blend, kAxes, [&](unsigned which) {
      Colour sum{};
#pragma GCC unroll 8
      for (unsigned tap = 0; tap < kTaps; ++tap) {
        sum = sum + colourOf(footprints.taps[which * kTaps + tap].result[lane]) *
                        weightOf(tap, blend.inLevel[which], kAxes);
      }
      return sum;
    });
    const std::array values{mean.redGreen[0], mean.redGreen[1], mean.blueAlpha[0],
                            mean.blueAlpha[1]};
#pragma GCC unroll 4
    for (unsigned channel = 0; channel < values.size(); ++channel) {
      if (channel < channels)
        result[channel * stride + lane] =
            std::bit_cast<std::uint32_t>(static_cast<float>(values[channel]));
    }
  }
}

}  // namespace

Filter::Filter(const WlTexture& texture, const Modifiers& instruction)
    : format_(texture),
      border_(std::to_array(texture.border)),
      gather_(instruction.gather),
      channels_(bytesOf(instruction.type) / 4) {}

void Filter::apply(const Footprints& footprints, std::uint32_t* result) const {
  LaneMask left = footprints.lanes;
  if (format_.isRgba8() && gather_ == Gather::None) {
    constexpr std::array kForAxes{filterRgba8<0>, filterRgba8<1>, filterRgba8<2>, filterRgba8<3>};
    kForAxes[footprints.blendedAxes](footprints, left & ~footprints.atBorder, channels_, result);
    left = footprints.atBorder;
  }
  const unsigned stride = footprints.taps[0].lanes;
  for (const unsigned lane : BitsOf(left)) {
    for (unsigned channel = 0; channel < channels_; ++channel)
      result[channel * stride + lane] = channelOf(footprints, lane, channel);
  }
}

inline std::uint32_t Filter::read(const Access& tap, unsigned lane, unsigned channel) const {
  if ((tap.mask & bit(lane)) == 0) return border_[channel];
  Texel stored{};
  for (unsigned word = 0; 4 * word < format_.bytes(); ++word)
    stored[word] = tap.result[word * tap.lanes + lane];
  return format_.channel(stored, channel);
}

double Filter::sumOfLevel(const Footprints& footprints, unsigned which, unsigned lane,
                          unsigned channel) const {
  const unsigned taps = footprints.tapsPerLevel();
  double sum = 0;
  for (unsigned tap = 0; tap < taps; ++tap) {
    const int weight =
        weightOf(tap, footprints.blends[lane].inLevel[which], footprints.blendedAxes);
    if (weight != 0)
      sum += weight * realOf(read(footprints.taps[which * taps + tap], lane, channel));
  }
  return sum;
}

std::uint32_t Filter::channelOf(const Footprints& footprints, unsigned lane,
                                unsigned channel) const {
  if (((footprints.linear | footprints.twoLevels) & bit(lane)) == 0)
    return read(footprints.taps[0], lane, channel);
  if (gather_ != Gather::None) {
    constexpr std::array kTaps{2U, 3U, 1U, 0U};  // round the square, from lower x and upper y
    return read(footprints.taps[kTaps[channel]], lane, static_cast<unsigned>(gather_) - 1);
  }
  const auto mean = static_cast<float>(
      meanOf(footprints.blends[lane], footprints.blendedAxes,
             [&](unsigned which) { return sumOfLevel(footprints, which, lane, channel); }));
  return std::isnan(mean) ? kFloatNan : std::bit_cast<std::uint32_t>(mean);
}

}  // namespace warploom::isa
