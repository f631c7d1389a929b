#include "tlm/isa/texture/level_of_detail.hpp"

#include <algorithm>
#include <numbers>

#include "tlm/isa/texture/footprints.hpp"

namespace warploom::isa {
namespace {

double squaredStep(const LaneCoordinates& from, const LaneCoordinates& to, unsigned axes,
                   const WlTexture& texture) {
  const std::array sizes{texture.width, texture.height, texture.depth};
  double sum = 0;
  for (unsigned axis = 0; axis < axes; ++axis) {
    const double scale = texture.normalisedCoordinates != 0 ? sizes[axis] : 1;
    const double step = (realOf(to[axis]) - realOf(from[axis])) * scale;
    sum += step * step;
  }
  return sum;
}

// By the derivative of (coordinate / major + 1) / 2, so that `to` may point at another face.
double squaredStepOnFace(const LaneCoordinates& from, const LaneCoordinates& to,
                         const WlTexture& texture) {
  const unsigned major = majorAxis(from);
  const double length = realOf(from[major]);
  const double growth = (realOf(to[major]) - length) / length;
  double sum = 0;
  for (const unsigned axis : {(major + 1) % 3, (major + 2) % 3}) {
    const double step = realOf(to[axis]) - realOf(from[axis]) * (1 + growth);
    sum += step * step;
  }
  const double scale = texture.width / (2 * length);
  return sum * scale * scale;
}

// Within 1e-7 and exact for powers of two. Unlike the C library's, it is the same on every host.
double logarithm(double x) {
  if (!std::isnormal(x)) return x > 1 ? x : -HUGE_VAL;
  constexpr unsigned kFractionBits = 52;
  const auto bits = std::bit_cast<std::int64_t>(x);
  const std::int64_t exponent =
      (bits - std::bit_cast<std::int64_t>(std::numbers::sqrt2 / 2)) >> kFractionBits;
  const auto nearOne = std::bit_cast<double>(bits - (exponent << kFractionBits));
  const double z = (nearOne - 1) / (nearOne + 1);
  const double zz = z * z;
  const double series = z * (1 + zz * (1. / 3 + zz * (1. / 5 + zz * (1. / 7))));
  return static_cast<double>(exponent) + 2 * std::numbers::log2e * series;
}

}  // namespace

double levelOfDetail(std::span<const LaneCoordinates, kQuadLanes> quad, Shape shape,
                     const WlTexture& texture) {
  const auto stepTo = [&](unsigned lane) {
    return isCubemap(shape) ? squaredStepOnFace(quad[0], quad[lane], texture)
                            : squaredStep(quad[0], quad[lane], axesOf(shape), texture);
  };
  return logarithm(std::max(stepTo(1), stepTo(2))) / 2;
}

LevelChoice chooseLevel(double levelOfDetail, const WlTexture& texture) {
  if (std::isnan(levelOfDetail) || levelOfDetail <= 0) return {};
  if (texture.mipFilter == WL_MIP_NONE) return {.minifies = true};
  const double level = std::min<double>(levelOfDetail, texture.levels - 1);
  if (texture.mipFilter == WL_MIP_NEAREST)
    return {.level = static_cast<std::uint8_t>(std::ceil(level + 0.5) - 1), .minifies = true};
  const auto fixed = (static_cast<unsigned>(level * (2 * kWholeWeight)) + 1) / 2;
  return {static_cast<std::uint8_t>(fixed >> kWeightBits), static_cast<std::uint8_t>(fixed), true};
}

}  // namespace warploom::isa
