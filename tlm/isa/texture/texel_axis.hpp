#pragma once

#include <algorithm>
#include <cmath>

#include "firmware/include/warploom/texture.h"
#include "tlm/isa/texture/footprints.hpp"

namespace warploom::isa {

// One dimension of one level: which texels a coordinate means. An index of -1 is beyond a border.
class TexelAxis {
 public:
  struct Neighbours {
    std::array<std::int64_t, 2> indices{};
    std::uint8_t weight = 0;  // of the upper one
  };

  TexelAxis() = default;
  TexelAxis(std::uint32_t size, unsigned addressMode, bool isNormalised)
      : size_(size), scale_(isNormalised ? size : 1), mode_(addressMode) {}

  [[nodiscard]] std::int64_t size() const { return size_; }
  [[nodiscard]] double scale() const { return scale_; }  // from a coordinate to texels
  [[nodiscard]] unsigned addressMode() const { return mode_; }

  [[nodiscard]] std::int64_t confine(std::int64_t index) const {
    if (index >= 0 && index < size_) return index;
    switch (mode_) {
      case WL_ADDRESS_WRAP: return modulo(index, size_);
      case WL_ADDRESS_CLAMP: return index < 0 ? 0 : size_ - 1;
      case WL_ADDRESS_MIRROR: {
        const std::int64_t inPair = modulo(index, 2 * size_);
        return std::min(inPair, 2 * size_ - 1 - inPair);
      }
      default: return -1;
    }
  }

  [[nodiscard]] std::int64_t nearest(double coordinate) const {
    return confine(floorOf(positionOf(coordinate)));
  }

  [[nodiscard, gnu::always_inline]] Neighbours neighbours(double coordinate) const {
    const std::int64_t fixed =
        floorOf(positionOf(coordinate) * kWholeWeight + 0.5) - kWholeWeight / 2;
    const std::int64_t lower = fixed >> kWeightBits;
    const auto weight = static_cast<std::uint8_t>(fixed);
    if (mode_ != WL_ADDRESS_WRAP) return {{confine(lower), confine(lower + 1)}, weight};
    const std::int64_t wrapped = modulo(lower, size_);
    return {{wrapped, wrapped + 1 == size_ ? 0 : wrapped + 1}, weight};
  }

 private:
  static constexpr double kFarthest = 0x1p40;  // in texels: beyond any texture, within fixed point

  // Without an instruction for it in the baseline, std::floor takes several times as long.
  static std::int64_t floorOf(double x) {
    const auto truncated = static_cast<std::int64_t>(x);
    return truncated - (x < static_cast<double>(truncated) ? 1 : 0);
  }

  static std::int64_t modulo(std::int64_t value, std::int64_t period) {
    if ((period & (period - 1)) == 0) return value & (period - 1);
    if (value >= 0 && value < period) return value;
    const std::int64_t rest = value % period;
    return rest < 0 ? rest + period : rest;
  }

  // In texels, whose centres lie at the halves.
  [[nodiscard]] double positionOf(double coordinate) const {
    const double position = coordinate * scale_;
    return std::abs(position) <= kFarthest ? position : broughtNear(position);
  }

  [[nodiscard, gnu::cold]] double broughtNear(double position) const {
    if (std::isnan(position)) return 0;
    if (mode_ != WL_ADDRESS_WRAP && mode_ != WL_ADDRESS_MIRROR)
      return std::copysign(kFarthest, position);
    return std::isinf(position) ? 0 : std::fmod(position, 2 * static_cast<double>(size_));
  }

  std::int64_t size_ = 0;
  double scale_ = 1;
  unsigned mode_ = 0;
};

}  // namespace warploom::isa
