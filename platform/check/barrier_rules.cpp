#include "platform/check/barrier_rules.hpp"

#include <fmt/core.h>

#include "platform/check/words.hpp"

namespace warploom::check {
namespace {

constexpr const char* kElsewhere = "reaches another barrier instead";
constexpr const char* kGoesOn = "has gone round it, and goes on";

bool isAwaited(const Step& step) {
  return step.block().barriers[0].waiting != 0 || step.block().partial != 0;
}

}  // namespace

void BarrierRules::reset(unsigned warps, ControlFlow& flow, Findings& findings) {
  flow_ = &flow;
  findings_ = &findings;
  warps_.resize(warps);
  for (WarpState& warp : warps_) warp.skipped = warp.waited = warp.stored = 0;
  latest_ = {};
  departures_.clear();
}

// The other barriers are for warps with different jobs, which reach them from different places.
void BarrierRules::arrive(const Step& step) {
  if (step.instruction.opcode != isa::Opcode::Bar || step.instruction.src[0].value != 0) return;
  WarpState& warp = warps_[step.warp.indexInBlock];
  const Event arrival{step.decoded.pc, step.threadOf(isa::lowestBit(step.mask))};
  if (const isa::LaneMask late = step.mask & warp.skipped) {
    const unsigned lane = isa::lowestBit(late);
    const Event& missed = warp.skippedBarrier[lane];
    report(step, missed, {arrival.pc, step.threadOf(lane)},
           missed.pc == arrival.pc ? "reaches it only after its warp has passed" : kElsewhere);
  } else if (isAwaited(step) && latest_.pc != isa::kNoPc && latest_.pc != arrival.pc) {
    report(step, latest_, arrival, kElsewhere);
  }
  if (!isAwaited(step)) {
    latest_ = arrival;
    for (const auto& [pc, thread] : departures_) judgeDeparture(step, arrival, {pc, thread});
  }

  const isa::LaneMask absent = step.warp.live & ~step.mask;
  for (const unsigned lane : isa::BitsOf(absent & ~warp.skipped))
    warp.skippedBarrier[lane] = arrival;
  warp.skipped = absent;
  warp.waited |= step.mask;
  warp.stored &= absent;
}

void BarrierRules::store(const Step& step) {
  if (step.note().role == Role::Merged) return;
  WarpState& warp = warps_[step.warp.indexInBlock];
  // The others may be making the store of an early return.
  const isa::LaneMask lanes =
      step.mask & (step.note().role == Role::Joined ? warp.waited : step.mask);
  if (const isa::LaneMask late = lanes & warp.skipped; late != 0 && late != lanes) {
    const unsigned lane = isa::lowestBit(late);
    report(step, warp.skippedBarrier[lane], {step.decoded.pc, step.threadOf(lane)}, kGoesOn);
    warp.skipped &= ~late;
  }
  warp.stored |= lanes;
  for (const unsigned lane : isa::BitsOf(lanes)) warp.lastStore[lane] = step.decoded.pc;
}

void BarrierRules::exit(const Step& step) {
  const WarpState& warp = warps_[step.warp.indexInBlock];
  Event previous;
  for (const unsigned lane : isa::BitsOf(step.mask & warp.stored)) {
    const Event lastStore{warp.lastStore[lane], step.threadOf(lane)};
    if ((warp.skipped & isa::bit(lane)) != 0) {
      judgeDeparture(step, warp.skippedBarrier[lane], lastStore);
    } else if (lastStore.pc != previous.pc) {
      departures_.emplace(lastStore.pc, lastStore.thread);
      if (isAwaited(step)) judgeDeparture(step, latest_, lastStore);
      previous = lastStore;
    }
  }
}

void BarrierRules::judgeDeparture(const Step& step, const Event& barrier, const Event& lastStore) {
  if (flow_->isBehindJoin(barrier.pc, lastStore.pc)) report(step, barrier, lastStore, kGoesOn);
}

void BarrierRules::report(const Step& step, const Event& barrier, const Event& other,
                          const char* deed) {
  const isa::Pc secondPlace = deed == kElsewhere ? other.pc : barrier.pc;
  findings_->add(Mistake::DivergentBarrier, {step.kernel, barrier.pc, secondPlace}, [&] {
    return Findings::Report{"divergent barrier",
                            fmt::format("{}, waits for the block\n{} {}, at {}",
                                        whoAndWhere(step, barrier.thread, barrier.pc),
                                        threadName(step.launch().block, other.thread), deed,
                                        step.kernel.lineAt(other.pc))};
  });
}

}  // namespace warploom::check
