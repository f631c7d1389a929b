#include "tlm/graphics/depth_hierarchy.hpp"

namespace warploom::graphics {
namespace {

bool passesFarther(const Draw& draw) {
  return (draw.depthCompare & WL_GREATER) != 0;
}

// Whether a sample's fate follows from its plane's depth alone.
bool isPlain(const Draw& draw) {
  return !passesFarther(draw) && !draw.has(WL_STENCIL_TEST) &&
         !draw.shaderHas(WL_SHADER_WRITES_DEPTH);
}

DepthRange depthsInBlock(const Shape& shape, int x, int y) {
  return shape.depthsIn(Rectangle::square(x, y, WL_BLOCK_SIZE) & shape.bounds);
}

// Of a block, from its lower left corner.
std::uint64_t pixelsWithin(int columns, int rows) {
  std::uint64_t pixels = ~std::uint64_t{0};
  if (std::min(columns, rows) >= WL_BLOCK_SIZE) return pixels;
  for (const unsigned pixel : isa::BitsOf(pixels)) {
    if (columnOf(pixel) >= columns || rowOf(pixel) >= rows) pixels &= ~isa::bit(pixel);
  }
  return pixels;
}

}  // namespace

void DepthHierarchy::reset(const WlRenderPacket& frame) {
  columns_ = wlBlocksIn(frame.width);
  width_ = static_cast<int>(frame.width);
  height_ = static_cast<int>(frame.height);
  samples_ = frame.samples;
  blocks_.assign(std::size_t{columns_} * wlBlocksIn(frame.height),
                 {.farthest = frame.clearDepth >> 8, .gathered = {}});
}

bool DepthHierarchy::hides(const Shape& shape, int x, int y) const {
  return isPlain(*shape.draw) &&
         depthsInBlock(shape, x, y).nearest > blocks_[indexOf(x, y)].farthest;
}

void DepthHierarchy::learn(const Shape& shape, int x, int y, const Coverage& coverage) {
  const Draw& draw = *shape.draw;
  if (!draw.has(WL_DEPTH_WRITE)) return;
  Block& block = blocks_[indexOf(x, y)];
  if (passesFarther(draw)) block = {};
  if (!isPlain(draw) || (draw.depthCompare & WL_LESS) == 0 || draw.shaderHas(WL_SHADER_DISCARDS))
    return;

  const std::uint32_t farthest = depthsInBlock(shape, x, y).farthest;
  if (farthest >= block.farthest) return;
  const std::uint64_t onScreen = pixelsWithin(width_ - x, height_ - y);
  const auto isWhole = [&](const Coverage& each) {
    return std::all_of(each.samples.begin(), each.samples.begin() + samples_,
                       [&](std::uint64_t pixels) { return pixels == onScreen; });
  };
  for (unsigned i = 0; i < samples_; ++i) block.gathered.samples[i] |= coverage.samples[i];
  block.farthestGathered =
      isWhole(coverage) ? farthest : std::max(block.farthestGathered, farthest);
  if (isWhole(block.gathered)) block = {.farthest = block.farthestGathered, .gathered = {}};
}

}  // namespace warploom::graphics
