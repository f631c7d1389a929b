// The pipeline's first stage: each warp's next instruction, through the instruction cache.
#include <algorithm>
#include <utility>

#include "tlm/spa/pipeline.hpp"

namespace warploom {

using isa::Warp;
using Purpose = WarpOperation::Purpose;

bool Pipeline::fetchNext(Warp& warp, Cycle now) {
  isa::Program& program = *warp.block->program;
  Slot& slot = slots_[warp.slot];
  const isa::Pc pc = warp.path.pc;
  slot.next = program.find(pc);
  if (program.contains(pc)) {
    if (!fetchGroup(warp, pc, now) ||
        !fetchGroup(warp, slot.next != nullptr ? slot.next->next - 1 : program.lastWordOf(pc),
                    now)) {
      return false;
    }
    if (slot.next == nullptr) slot.next = program.decode(pc);
  }
  if (slot.next == nullptr)
    state_.raise(warp.locate({.kind = isa::FaultKind::IllegalInstruction}, pc));
  return slot.next != nullptr;
}

bool Pipeline::fetchGroup(Warp& warp, isa::Pc pc, Cycle now) {
  Slot& slot = slots_[warp.slot];
  if (slot.holds(pc)) return true;
  if (slot.isFetching) return false;

  slot.fetchingPc = pc;
  warp.block->program->describeFetch(pc, slot.fetchBuffer, fetchAccess_);
  WarpOperation& operation = dispatcher_.newOperation(Purpose::Fetch, warp, nullptr, now);
  operation.accesses = {&fetchAccess_, 1};
  const Cycle arrivesAt = dispatcher_.send(dispatcher_.instructions, operation);
  prefetchAfter(warp, pc, now);
  if (arrivesAt == kNever) {
    slot.isFetching = true;
    ++slot.lateReads;
    return false;
  }
  dispatcher_.recycle(operation);
  slot.holdUntil({arrivesAt, Counter::CyclesFetch});
  finishFetch(slot, *warp.block->program);
  return true;
}

// Asks for the next line once a warp has entered this one, unless that was just done.
void Pipeline::prefetchAfter(Warp& warp, isa::Pc pc, Cycle now) {
  const isa::Pc ahead = pc - pc % isa::Program::kFetchWords + lineWords_;
  if (pc % lineWords_ >= isa::Program::kFetchWords || !warp.block->program->contains(ahead) ||
      std::exchange(prefetchedPc_, ahead) == ahead) {
    return;
  }
  warp.block->program->describeFetch(ahead, prefetched_, fetchAccess_);
  WarpOperation& operation = dispatcher_.newOperation(Purpose::Prefetch, warp, nullptr, now);
  operation.accesses = {&fetchAccess_, 1};
  if (dispatcher_.send(dispatcher_.instructions, operation) != kNever)
    dispatcher_.recycle(operation);
}

void Pipeline::finishFetch(Slot& slot, isa::Program& program) {
  const isa::Pc group = slot.fetchingPc / isa::Program::kFetchWords;
  program.supply(slot.fetchingPc, slot.fetchBuffer);
  slot.fetchedGroups[group % 2] = group;
  slot.isFetching = false;
}

}  // namespace warploom
