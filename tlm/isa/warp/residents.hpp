#pragma once

#include <string_view>
#include <vector>

#include "tlm/isa/warp/decoded.hpp"

namespace warploom::isa {

// The warp and block slots of one SM, and the barriers between their warps.
class Residents {
 public:
  struct Shape {
    unsigned lanes;
    unsigned warps;
    unsigned blocks;
    bool barrierCountsThreads;
    std::string_view divergence;
    unsigned yieldTrips = 1;
  };

  Residents(const Shape& shape, unsigned sm);

  // There must be slots for it.
  Block& admit(const Launch& launch, Program& program, Dim3 index);
  void release(Block& block);

  // These two return the warps that may now leave a barrier.
  WarpMask arrive(Warp& warp, const Decoded& decoded, LaneMask lanes);
  WarpMask finish(Warp& warp);

  Warp& operator[](unsigned slot) { return warps_[slot]; }
  [[nodiscard]] WarpMask occupied() const { return occupied_; }
  // The warps that have not finished.
  [[nodiscard]] WarpMask running() const { return running_; }

 private:
  // Each thread's index along each axis, in blocks of one size.
  struct Threads {
    Dim3 blockSize;
    std::array<Rows, 3> index;
  };

  const Threads& threadsOf(Dim3 blockSize);
  void start(Warp& warp, Block& block, unsigned indexInBlock, const Threads& threads);

  unsigned lanes_;
  unsigned sm_;
  bool barrierCountsThreads_;
  std::vector<Warp> warps_;
  std::vector<std::unique_ptr<Block>> blocks_;  // made when first needed
  WarpMask occupied_ = 0;
  WarpMask running_ = 0;
  std::uint64_t occupiedBlocks_ = 0;
  std::vector<Threads> threads_;
};

}  // namespace warploom::isa
