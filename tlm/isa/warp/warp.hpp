// The state of warps and blocks that a program can see.
#pragma once

#include <array>
#include <boost/align/aligned_allocator.hpp>
#include <cstdint>
#include <limits>
#include <memory>
#include <vector>

#include "tlm/isa/launch.hpp"
#include "tlm/isa/warp/async_groups.hpp"
#include "tlm/isa/warp/divergence.hpp"

namespace warploom::isa {

using WarpMask = std::uint64_t;  // one bit for each warp slot of an SM
inline constexpr unsigned kMaxWarps = std::numeric_limits<WarpMask>::digits;

// Rows of one word per lane, aligned for the host's widest vectors.
using Rows = std::vector<std::uint32_t, boost::alignment::aligned_allocator<std::uint32_t, 64>>;
inline constexpr unsigned kWidestOperand = 4;  // rows

// Counts whole warps, as the chips do.
struct Barrier {
  WarpMask waiting = 0;
  unsigned arrivals = 0;  // of those, and of warps that went on
  unsigned expected = 0;  // 0 stands for every warp that still runs
};

// A block's part of its cluster's barrier.
struct ClusterBarrier {
  WarpMask arrived = 0;  // at the open phase
  WarpMask cleared = 0;  // their phase is over, and they have yet to wait for it
  WarpMask waiting = 0;
  bool isOpening = false;  // the last block has arrived, and the news is on its way
};

class ClusterHost;
class Program;
struct Cluster;

struct Block {
  const Launch* launch = nullptr;
  Program* program = nullptr;
  Dim3 index;
  unsigned slot = 0;
  unsigned sm = 0;
  std::vector<std::uint8_t> shared;
  WarpMask warps = 0;    // the slots that it holds
  WarpMask running = 0;  // those with lanes that have not exited
  WarpMask waiting = 0;  // those at a barrier
  WarpMask partial = 0;  // those that left some threads outside a barrier that counts threads
  std::array<Barrier, kBarriers> barriers{};
  Cluster* cluster = nullptr;  // null unless the launch has clusters of several blocks
  unsigned rank = 0;           // within that, x first
  ClusterBarrier clusterBarrier;
  ClusterHost* host = nullptr;  // with none, that barrier opens at once
};

// What every instruction needs comes first, in as few of the host's cache lines as can be.
struct alignas(64) Warp {
  Path path;
  LaneMask live = 0;
  Block* block = nullptr;
  std::uint64_t instructions = 0;  // since it started
  unsigned lanes = 0;
  unsigned slot = 0;
  unsigned indexInBlock = 0;
  bool hasPolled = false;  // since its last backward branch
  // The first kWidestOperand rows take what is written to the zero register.
  Rows registers;
  std::array<LaneMask, kPredicates + 1> predicates{};

  unsigned barrier = 0;  // while it waits at one
  std::array<const std::uint32_t*, 3> threadIndex{};
  std::uint64_t localAddress = 0;
  std::unique_ptr<Divergence> divergence;
  LaneMask represented = 0;  // lanes at other barriers, for which the next arrival counts too
  std::array<AsyncGroups, kGroupKinds> asyncGroups;

  [[nodiscard]] AsyncGroups& groups(Group kind) {
    return asyncGroups[static_cast<std::size_t>(kind)];
  }
  [[nodiscard]] const AsyncGroups& groups(Group kind) const {
    return asyncGroups[static_cast<std::size_t>(kind)];
  }
  [[nodiscard]] bool finished() const { return live == 0; }

  [[nodiscard]] LaneMask read(const Operand& predicate) const {
    return predicates[predicate.index] ^ (predicate.negate ? ~LaneMask{0} : 0);
  }

  // To be called whenever the path has changed.
  void reconverge() {
    while ((path.pc == path.rejoinAt || path.active == 0) && live != 0)
      path = divergence->next(*this);
  }

  // Says where a fault of this warp's instruction at `pc` happened. fault.thread holds the lane.
  [[nodiscard]] Fault locate(Fault fault, Pc pc) const {
    fault.pc = pc;
    fault.sm = block->sm;
    fault.block = block->index;
    fault.launch = block->launch->serial;
    fault.thread += indexInBlock * lanes;
    return fault;
  }
};

}  // namespace warploom::isa
