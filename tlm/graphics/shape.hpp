// A primitive on the screen, as setup leaves it, and the samples that it covers.
#pragma once

#include <algorithm>
#include <array>
#include <boost/container/static_vector.hpp>
#include <span>
#include <vector>

#include "tlm/graphics/draw.hpp"
#include "tlm/graphics/ref.hpp"
#include "tlm/isa/warp/bits.hpp"

namespace warploom::graphics {

inline constexpr std::uint32_t kFarthestDepth = (1U << 24) - 1;

// Pixels, without the right and the top side.
struct Rectangle {
  int left = 0, bottom = 0, right = 0, top = 0;

  static Rectangle square(int x, int y, int side) { return {x, y, x + side, y + side}; }
  [[nodiscard]] bool isEmpty() const { return left >= right || bottom >= top; }
  Rectangle operator&(const Rectangle& other) const {
    return {std::max(left, other.left), std::max(bottom, other.bottom),
            std::min(right, other.right), std::min(top, other.top)};
  }
  bool operator==(const Rectangle&) const = default;
};

// Within a pixel, in eighths of its side.
struct SamplePlace {
  int x, y;
};
std::span<const SamplePlace> samplePlaces(unsigned samples);

// Of a block: for each sample a bit for each pixel, numbered by wlPixelInBlock.
struct Coverage {
  std::array<std::uint64_t, WL_MAX_SAMPLES> samples{};

  [[nodiscard]] std::uint64_t pixels() const {
    return samples[0] | samples[1] | samples[2] | samples[3];
  }
  [[nodiscard]] unsigned quadCount() const {
    const std::uint64_t pairs = pixels() | pixels() >> 1;
    return isa::countBits((pairs | pairs >> 2) & 0x1111'1111'1111'1111);
  }
};

constexpr int columnOf(unsigned pixel) {
  return static_cast<int>((pixel >> 1 & 6) | (pixel & 1));
}
constexpr int rowOf(unsigned pixel) {
  return static_cast<int>((pixel >> 3 & 6) | (pixel >> 1 & 1));
}

// Inside is where it is not negative. Coordinates are fixed point.
struct Edge {
  std::int64_t perX = 0, perY = 0, atOrigin = 0;

  [[nodiscard]] std::int64_t at(std::int64_t x, std::int64_t y) const {
    return perX * x + perY * y + atOrigin;
  }
};

struct DepthRange {
  std::uint32_t nearest = 0, farthest = 0;
};

struct Shape : Counted<Shape> {
  // False only if it covers no sample there.
  [[nodiscard]] bool mayTouch(const Rectangle& area) const;
  // Of the block whose lower left pixel this is.
  [[nodiscard]] Coverage cover(int x, int y, unsigned samples) const;

  // Where the coordinates count pixels, whose centres lie at the halves.
  [[nodiscard]] std::uint32_t depthAt(double x, double y) const {
    const double value = depth[0] + depth[1] * (x - originX) + depth[2] * (y - originY);
    return static_cast<std::uint32_t>(
        std::clamp<double>(value + 0.5, depths.nearest, depths.farthest));
  }
  [[nodiscard]] std::uint32_t depthAt(int x, int y, SamplePlace sample) const {
    return depthAt(x + sample.x / 8.0, y + sample.y / 8.0);
  }
  [[nodiscard]] DepthRange depthsIn(const Rectangle& area) const;

  const Draw* draw = nullptr;
  unsigned subpixelBits = 0;
  boost::container::static_vector<Edge, 4> edges;
  Rectangle bounds;  // on the screen
  bool isFrontFacing = true;

  int originX = 0, originY = 0;   // of the planes: a corner of a pixel near the first vertex
  std::array<double, 3> depth{};  // a plane, in units of the depth buffer
  DepthRange depths;              // of its vertices
  std::vector<WlPlane> planes;
};

}  // namespace warploom::graphics
