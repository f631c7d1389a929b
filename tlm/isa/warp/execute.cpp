#include "tlm/isa/warp/execute.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "tlm/isa/cluster/barrier.hpp"

namespace warploom::isa {
namespace {

// More than the largest local memory has frames for: only hand-written code gets this far.
constexpr std::size_t kDeepestCall = 1U << 18;

constexpr Row kLaneNumbers = [] {
  Row row;
  std::iota(row.words.begin(), row.words.end(), 0);
  return row;
}();

// In the order of ClusterByte.
std::uint32_t clusterBytes(const Block& block, std::uint32_t Dim3::* axis) {
  const Dim3& size = block.launch->cluster;
  return size.*axis | block.index.*axis % size.*axis << 8 | block.rank << 16 | size.volume() << 24;
}

std::uint64_t uniformValue(Special which, const Warp& warp, std::uint64_t clock) {
  const Block& block = *warp.block;
  const Launch& launch = *block.launch;
  switch (which) {
    case Special::BlockSizeX: return launch.block.x;
    case Special::BlockSizeY: return launch.block.y;
    case Special::BlockSizeZ: return launch.block.z;
    case Special::BlockX: return block.index.x;
    case Special::BlockY: return block.index.y;
    case Special::BlockZ: return block.index.z;
    case Special::GridSizeX: return launch.grid.x;
    case Special::GridSizeY: return launch.grid.y;
    case Special::GridSizeZ: return launch.grid.z;
    case Special::Warp: return warp.indexInBlock;
    case Special::Sm: return block.sm;
    case Special::ClockLow: return clock;
    case Special::ClockHigh: return clock >> 32;
    case Special::GlobalsLow: return launch.globalsAddress;
    case Special::GlobalsHigh: return launch.globalsAddress >> 32;
    case Special::ConstantsLow: return launch.constantsAddress;
    case Special::ConstantsHigh: return launch.constantsAddress >> 32;
    case Special::DynamicSharedBytes: return launch.dynamicSharedBytes;
    case Special::SharedBytes: return launch.sharedBytes;
    case Special::Grid: return launch.serial;
    case Special::LocalBytes: return launch.localBytesPerThread;
    case Special::ClusterSizeX: return clusterBytes(block, &Dim3::x);
    case Special::ClusterSizeY: return clusterBytes(block, &Dim3::y);
    case Special::ClusterSizeZ: return clusterBytes(block, &Dim3::z);
    default: return 0;
  }
}

Control branch(const Instruction& instruction, Warp& warp, LaneMask taken,
               InstructionCounts& counts) {
  ++counts.branches;
  const Pc target = instruction.src[0].value;
  const bool loops = taken != 0 && target < warp.path.pc;
  if (taken == warp.path.active) {
    warp.path.pc = target;
  } else if (taken != 0) {
    ++counts.divergentBranches;
    warp.path = warp.divergence->split(warp.path, taken, target, instruction.src[1].value);
  }
  if (loops && std::exchange(warp.hasPolled, false) && warp.path.active != warp.live)
    warp.path = warp.divergence->spin(warp);
  return Control::Branched;
}

Control exitLanes(Warp& warp, LaneMask lanes) {
  warp.live &= ~lanes;
  warp.path.active &= ~lanes;
  return warp.finished() ? Control::Finished : Control::Next;
}

Control call(const Instruction& instruction, Warp& warp, LaneMask lanes) {
  if (warp.divergence->callDepth() == kDeepestCall) return Control::Trap;
  warp.path = warp.divergence->call(warp.path, lanes, instruction.src[0].value);
  return Control::Branched;
}

Control returnLanes(Warp& warp, LaneMask lanes) {
  if (warp.divergence->callDepth() == 0) return exitLanes(warp, lanes);
  warp.divergence->leaveCall(lanes);
  warp.path.active &= ~lanes;
  return Control::Branched;
}

void commit(Group kind, Warp& warp) {
  warp.groups(kind).commit();
  if (kind == Group::Bulk) warp.groups(Group::BulkReads).commit();
}

Control dispatch(const Instruction& instruction, Warp& warp, LaneMask mask,
                 InstructionCounts& counts) {
  if (instruction.opcode == Opcode::Bra) return branch(instruction, warp, mask, counts);
  if (mask == 0) return Control::Next;
  switch (instruction.opcode) {
    case Opcode::Exit: return exitLanes(warp, mask);
    case Opcode::Call: return call(instruction, warp, mask);
    case Opcode::Ret: return returnLanes(warp, mask);
    case Opcode::Bar:
    case Opcode::Bsync:
    case Opcode::Barrive: ++counts.barriers; return Control::Barrier;
    case Opcode::Carrive:
      ++counts.barriers;
      arriveInCluster(warp);
      return Control::Next;
    case Opcode::Cwait: waitInCluster(warp); return Control::Next;
    // One SM's accesses stay in order, so its own warps have nothing to wait for.
    case Opcode::Fence: return instruction.modifiers.inBlock ? Control::Next : Control::Fence;
    case Opcode::Commit: commit(instruction.modifiers.group, warp); return Control::Next;
    case Opcode::Await: return Control::Await;
    case Opcode::Trap: return Control::Trap;
    default: return Control::Next;
  }
}

}  // namespace

const std::uint32_t* readOtherSpecial(Special which, const Warp& warp, std::uint64_t clock,
                                      UniformRow& scratch) {
  if (which == Special::Lane) return kLaneNumbers.words.data();
  return scratch.of(uniformValue(which, warp, clock));
}

Control executeControl(const Decoded& decoded, Warp& warp, LaneMask mask,
                       InstructionCounts& counts) {
  warp.path.pc = decoded.next;
  const Control control = dispatch(decoded.instruction, warp, mask, counts);
  warp.reconverge();
  return control;
}

}  // namespace warploom::isa
