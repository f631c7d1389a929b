#include "tlm/isa/warp/residents.hpp"

#include <algorithm>
#include <utility>

#include "tlm/isa/warp/bits.hpp"

namespace warploom::isa {
namespace {

WarpMask openIfComplete(Block& block, Barrier& barrier) {
  const unsigned expected = barrier.expected != 0 ? barrier.expected : countBits(block.running);
  if (barrier.arrivals < expected) {
    const bool lacksOnlyExited =
        barrier.waiting == block.running && expected <= countBits(block.warps);
    if (!lacksOnlyExited) return 0;
  }
  const WarpMask leaving = std::exchange(barrier, {}).waiting;
  block.waiting &= ~leaving;
  return leaving;
}

}  // namespace

Residents::Residents(const Shape& shape, unsigned sm)
    : lanes_(shape.lanes),
      sm_(sm),
      barrierCountsThreads_(shape.barrierCountsThreads),
      warps_(shape.warps),
      blocks_(shape.blocks) {
  for (unsigned slot = 0; slot < shape.warps; ++slot) {
    warps_[slot].slot = slot;
    warps_[slot].lanes = shape.lanes;
    warps_[slot].divergence = makeDivergence(shape.divergence, shape.yieldTrips);
  }
}

Block& Residents::admit(const Launch& launch, Program& program, Dim3 index) {
  const Threads& threads = threadsOf(launch.block);

  const unsigned blockSlot = lowestBit(~occupiedBlocks_);
  if (!blocks_.at(blockSlot)) blocks_[blockSlot] = std::make_unique<Block>();
  Block& block = *blocks_[blockSlot];
  block.slot = blockSlot;
  block.sm = sm_;
  occupiedBlocks_ |= bit(block.slot);
  block.launch = &launch;
  block.program = &program;
  block.index = index;
  block.shared.resize(
      std::max<std::size_t>(launch.sharedBytes, kParameterOffset + launch.parameters.size()));
  std::ranges::copy(launch.parameters, block.shared.begin() + kParameterOffset);
  block.warps = block.waiting = block.partial = 0;
  block.barriers = {};
  block.cluster = nullptr;
  block.rank = 0;
  block.clusterBarrier = {};

  for (unsigned warp = 0; warp * lanes_ < launch.block.volume(); ++warp) {
    const unsigned slot = lowestBit(~occupied_);
    start(warps_.at(slot), block, warp, threads);
    occupied_ |= bit(slot);
    block.warps |= bit(slot);
  }
  block.running = block.warps;
  running_ |= block.warps;
  return block;
}

void Residents::release(Block& block) {
  occupied_ &= ~block.warps;
  occupiedBlocks_ &= ~bit(block.slot);
}

WarpMask Residents::arrive(Warp& warp, const Decoded& decoded, LaneMask lanes) {
  Block& block = *warp.block;
  const Opcode opcode = decoded.instruction.opcode;
  const auto source = [&](unsigned position) -> std::uint64_t {
    return decoded.sources[position].in(warp)[lowestBit(lanes)];
  };
  warp.barrier = source(0) % kBarriers;
  if (barrierCountsThreads_ && (lanes | std::exchange(warp.represented, 0)) != warp.live) {
    block.waiting |= bit(warp.slot);
    block.partial |= bit(warp.slot);
    return 0;
  }

  Barrier& barrier = block.barriers[warp.barrier];
  barrier.expected = opcode == Opcode::Bar ? 0 : (source(1) + lanes_ - 1) / lanes_;
  ++barrier.arrivals;
  if (opcode != Opcode::Barrive) {
    barrier.waiting |= bit(warp.slot);
    block.waiting |= bit(warp.slot);
  }
  return openIfComplete(block, barrier);
}

WarpMask Residents::finish(Warp& warp) {
  Block& block = *warp.block;
  warp.live = 0;
  running_ &= ~bit(warp.slot);
  block.running &= ~bit(warp.slot);
  block.waiting &= ~bit(warp.slot);
  if (block.waiting == 0) return 0;
  WarpMask leaving = 0;
  for (Barrier& barrier : block.barriers) {
    if (barrier.waiting != 0) leaving |= openIfComplete(block, barrier);
  }
  return leaving;
}

const Residents::Threads& Residents::threadsOf(Dim3 blockSize) {
  const auto known = std::ranges::find(threads_, blockSize, &Threads::blockSize);
  if (known != threads_.end()) return *known;

  const auto unused = std::ranges::find_if(threads_, [&](const Threads& threads) {
    return std::ranges::none_of(blocks_, [&](const std::unique_ptr<Block>& block) {
      return block && (occupiedBlocks_ & bit(block->slot)) != 0 &&
             block->launch->block == threads.blockSize;
    });
  });
  Threads& threads = unused != threads_.end() ? *unused : threads_.emplace_back();
  threads.blockSize = blockSize;
  const unsigned count = (blockSize.volume() + lanes_ - 1) / lanes_ * lanes_;
  for (Rows& rows : threads.index) rows.resize(count);
  for (unsigned thread = 0; thread < count; ++thread) {
    threads.index[0][thread] = thread % blockSize.x;
    threads.index[1][thread] = thread / blockSize.x % blockSize.y;
    threads.index[2][thread] = thread / blockSize.x / blockSize.y;
  }
  return threads;
}

void Residents::start(Warp& warp, Block& block, unsigned indexInBlock, const Threads& threads) {
  const Launch& launch = *block.launch;
  const unsigned firstThread = indexInBlock * lanes_;
  warp.block = &block;
  warp.indexInBlock = indexInBlock;
  warp.instructions = 0;
  warp.live = firstLanes(lanes_) & firstLanes(launch.block.volume() - firstThread);
  warp.path = {.active = warp.live};
  warp.divergence->reset();
  warp.hasPolled = false;
  warp.represented = 0;
  warp.asyncGroups = {};
  warp.predicates = {};
  warp.predicates[kTruePredicate] = ~LaneMask{0};
  warp.registers.resize((kWidestOperand + launch.registersPerThread) * lanes_);
  for (unsigned axis = 0; axis < 3; ++axis)
    warp.threadIndex[axis] = &threads.index[axis][firstThread];
  const std::uint64_t warpOnChip = block.sm * warps_.size() + warp.slot;
  warp.localAddress =
      launch.localAddress +
      warpOnChip * lanes_ * std::max(launch.localBytesPerThread, launch.localStride);
}

}  // namespace warploom::isa
