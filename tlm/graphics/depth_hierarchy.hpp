#pragma once

#include "tlm/graphics/shape.hpp"

namespace warploom::graphics {

// For each block, a depth that none of its samples is farther than. It learns from the coverage of
// the primitives that go by, and so needs no word back from the ROPs.
class DepthHierarchy {
 public:
  void reset(const WlRenderPacket& frame);

  // Each takes the block's lower left pixel.
  [[nodiscard]] bool hides(const Shape& shape, int x, int y) const;
  void learn(const Shape& shape, int x, int y, const Coverage& coverage);

 private:
  struct Block {
    std::uint32_t farthest = kFarthestDepth;
    // Small primitives add up: these samples are known to be no farther than that.
    Coverage gathered;
    std::uint32_t farthestGathered = 0;
  };

  [[nodiscard]] std::size_t indexOf(int x, int y) const {
    return static_cast<std::size_t>(y / WL_BLOCK_SIZE) * columns_ + x / WL_BLOCK_SIZE;
  }

  std::vector<Block> blocks_;
  int width_ = 0;
  int height_ = 0;
  unsigned columns_ = 0;
  unsigned samples_ = 1;
};

}  // namespace warploom::graphics
