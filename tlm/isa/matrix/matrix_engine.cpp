#include "tlm/isa/matrix/matrix_engine.hpp"

#include <algorithm>
#include <limits>

namespace warploom::isa {
namespace {

constexpr Fault kIllegal{.kind = FaultKind::IllegalInstruction};

Fault move(const Decoded& decoded, Warp& warp) {
  const bool stores = decoded.instruction.opcode == Opcode::Stm;
  const bool transposes = decoded.instruction.modifiers.transposeA;
  const SharedRows rows = rowsMovedBy(decoded, warp);
  if (const Fault fault = checkRows(rows, *warp.block, stores)) return fault;
  if (stores) {
    storeRows(rows, *warp.block, transposes, decoded.sources[1].in(warp));
  } else {
    loadRows(rows, *warp.block, transposes, decoded.resultIn(warp));
  }
  return {};
}

}  // namespace

Fault MatrixEngine::execute(const Decoded& decoded, Warp& warp, LaneMask mask) {
  if (warp.lanes != kMatrixLanes || mask != firstLanes(kMatrixLanes)) return kIllegal;
  const auto& [a, b, c] = decoded.sources;
  switch (decoded.instruction.opcode) {
    case Opcode::Mma:
      multiply(decoded.instruction.modifiers, a.in(warp), b.in(warp), c.in(warp),
               decoded.resultIn(warp));
      counts_.tensorOperations += 2 * multiplyAddsOf(decoded.instruction.modifiers);
      return {};
    case Opcode::Wgset:
      if (countBits(warpgroupOf(warp)) != kWarpgroupWarps) return kIllegal;
      return claimQueue(warp).set(decoded, warp);
    case Opcode::Wgmma: {
      SliceQueue& queue = claimQueue(warp);
      const Fault fault = queue.issue(decoded, warp);
      if (!fault) counts_.tensorOperations += 2 * multiplyAddsOf(queue.latestProduct());
      return fault;
    }
    default: return move(decoded, warp);
  }
}

// A block's warps have its slots in order.
WarpMask MatrixEngine::warpgroupOf(const Warp& warp) {
  WarpMask members = 0;
  unsigned index = 0;
  for (const unsigned slot : BitsOf(warp.block->warps)) {
    if (index++ / kWarpgroupWarps == warp.indexInBlock / kWarpgroupWarps) members |= bit(slot);
  }
  return members;
}

std::uint64_t MatrixEngine::completedByAll(WarpMask warps, const Block& block) const {
  std::uint64_t least = std::numeric_limits<std::uint64_t>::max();
  for (const unsigned slot : BitsOf(warps)) {
    const SliceQueue* queue = queueAt(slot, block);
    least = std::min(least, queue != nullptr ? queue->completed() : 0);
  }
  return least;
}

SliceQueue* MatrixEngine::queueAt(unsigned slot, const Block& block) const {
  Owned* owned = queues_[slot].get();
  const bool isCurrent =
      owned != nullptr && owned->launch == block.launch->serial && owned->block == block.index;
  return isCurrent ? &owned->queue : nullptr;
}

SliceQueue& MatrixEngine::claimQueue(const Warp& warp) {
  if (SliceQueue* queue = queueOf(warp)) return *queue;
  std::unique_ptr<Owned>& owned = queues_[warp.slot];
  if (!owned) owned = std::make_unique<Owned>();
  owned->queue.clear();
  owned->launch = warp.block->launch->serial;
  owned->block = warp.block->index;
  return owned->queue;
}

}  // namespace warploom::isa
