#include "tlm/graphics/shape.hpp"

namespace warploom::graphics {
namespace {

enum class Corner : std::uint8_t { Innermost, Outermost };

std::int64_t valueAt(Corner corner, const Edge& edge, const Rectangle& area, unsigned bits) {
  const bool isInner = corner == Corner::Innermost;
  return edge.at(std::int64_t{(edge.perX > 0) == isInner ? area.right : area.left} << bits,
                 std::int64_t{(edge.perY > 0) == isInner ? area.top : area.bottom} << bits);
}

}  // namespace

// With four, the rotated grid that Direct3D and Vulkan prescribe.
std::span<const SamplePlace> samplePlaces(unsigned samples) {
  static constexpr std::array<SamplePlace, 1> kCentre{{{4, 4}}};
  static constexpr std::array<SamplePlace, 4> kRotatedGrid{{{3, 1}, {7, 3}, {1, 5}, {5, 7}}};
  if (samples == 1) return kCentre;
  return kRotatedGrid;
}

bool Shape::mayTouch(const Rectangle& area) const {
  const Rectangle common = area & bounds;
  return !common.isEmpty() && std::ranges::all_of(edges, [&](const Edge& edge) {
    return valueAt(Corner::Innermost, edge, common, subpixelBits) >= 0;
  });
}

Coverage Shape::cover(int x, int y, unsigned samples) const {
  const Rectangle block = Rectangle::square(x, y, WL_BLOCK_SIZE);
  const Rectangle area = block & bounds;
  Coverage coverage;
  if (area == block && std::ranges::all_of(edges, [&](const Edge& edge) {
        return valueAt(Corner::Outermost, edge, block, subpixelBits) >= 0;
      })) {
    std::fill_n(coverage.samples.begin(), samples, ~std::uint64_t{0});
    return coverage;
  }

  const auto fixed = [&](int pixel, int eighths) {
    return (std::int64_t{pixel} * 8 + eighths) << (subpixelBits - 3);
  };
  std::array<std::int64_t, 4> steps{};
  for (std::size_t i = 0; i < edges.size(); ++i) steps[i] = edges[i].perX * fixed(1, 0);
  for (unsigned sample = 0; const SamplePlace place : samplePlaces(samples)) {
    for (int row = area.bottom; row < area.top; ++row) {
      std::array<std::int64_t, 4> values{};
      for (std::size_t i = 0; i < edges.size(); ++i)
        values[i] = edges[i].at(fixed(area.left, place.x), fixed(row, place.y));
      for (int column = area.left; column < area.right; ++column) {
        const bool isInside = (values[0] | values[1] | values[2] | values[3]) >= 0;
        coverage.samples[sample] |= std::uint64_t{isInside} << wlPixelInBlock(column, row);
        for (std::size_t i = 0; i < values.size(); ++i) values[i] += steps[i];
      }
    }
    ++sample;
  }
  return coverage;
}

// Every step of depthAt is monotonic, so no sample lies beyond the corners.
DepthRange Shape::depthsIn(const Rectangle& area) const {
  const auto at = [&](bool isFar) {
    return depthAt((depth[1] > 0) == isFar ? area.right : area.left,
                   (depth[2] > 0) == isFar ? area.top : area.bottom);
  };
  return {at(false), at(true)};
}

}  // namespace warploom::graphics
