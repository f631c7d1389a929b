#pragma once

#include <memory>

#include "tlm/isa/matrix/slice_queue.hpp"
#include "tlm/isa/warp/execute.hpp"

namespace warploom::isa {

// What the instructions of Unit::Matrix do to an SM's warps, in both modes. When a Wgmma completes
// is up to the caller.
class MatrixEngine {
 public:
  explicit MatrixEngine(InstructionCounts& counts) : counts_(counts) {}

  // The fault's thread is a lane. An instruction without a whole warp is illegal, and so is a
  // Wgset without a whole warpgroup.
  Fault execute(const Decoded& decoded, Warp& warp, LaneMask mask);

  // Null until the warp has used it.
  [[nodiscard]] SliceQueue* queueOf(const Warp& warp) const {
    return queueAt(warp.slot, *warp.block);
  }

  // The slots of the warp's warpgroup.
  static WarpMask warpgroupOf(const Warp& warp);
  // How many Wgmmas all those warps have completed. Programs take one warp's wait to mean that the
  // whole warpgroup has done with shared memory.
  [[nodiscard]] std::uint64_t completedByAll(WarpMask warps, const Block& block) const;

 private:
  struct Owned {
    SliceQueue queue;
    std::uint64_t launch = 0;
    Dim3 block;
  };

  [[nodiscard]] SliceQueue* queueAt(unsigned slot, const Block& block) const;
  SliceQueue& claimQueue(const Warp& warp);

  InstructionCounts& counts_;
  std::array<std::unique_ptr<Owned>, kMaxWarps> queues_;
};

}  // namespace warploom::isa
