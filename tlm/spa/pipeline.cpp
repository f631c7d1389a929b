#include "tlm/spa/pipeline.hpp"

#include <algorithm>
#include <utility>

namespace warploom {

using isa::Decoded;
using isa::Warp;
using Purpose = WarpOperation::Purpose;

Pipeline::Pipeline(const Config& config, SmState& state, Dispatcher& dispatcher)
    : config_(config.sm),
      addressLatency_(config.shared.addressLatency),
      lineWords_(config.instructionCache.lineBytes / isa::kWordBytes),
      state_(state),
      dispatcher_(dispatcher),
      executor_(config, state, dispatcher),
      scheduler_(std::make_unique<WarpPicker>(config, state, queue_)),
      issuesInTurn_(config.sm.warpSize > config.sm.spLanes * config.sm.issueInterval) {}

void Pipeline::beginCycle(Cycle now) {
  account_.settle(now, state_.counters);
  while (WarpOperation* operation = dispatcher_.nextAnswer(now)) {
    receive(*operation, now);
    dispatcher_.recycle(*operation);
  }
  if (now < nextWindDownAt_) return;
  nextWindDownAt_ = kNever;
  for (const unsigned index : isa::BitsOf(awaitingResults_)) windDown(index, now);
}

void Pipeline::start(Warp& warp, Cycle now) {
  slots_.resize(config_.warps);  // an SM that never gets work costs no memory
  Slot& slot = slots_[warp.slot];
  slot.notBefore = {now + 1, Counter::CyclesFetch};
  slot.holdsConstant = slot.atFence = false;
  slot.fetchedGroups.fill(isa::kNoPc);
  prefetchedPc_ = isa::kNoPc;
  slot.scoreboard.clear(warp.block->launch->registersPerThread);
  scheduler_->started(warp.slot);
  prepare(warp, now);
}

void Pipeline::issue(Cycle now) {
  if (now < nextIssueAt_) return;
  isa::WarpMask eligible = queue_.eligible(now, dispatcher_.occupations());
  if (eligible == 0) return;
  if (issuesInTurn_ && (eligible & queue_.needing(kSp)) != 0)
    eligible &= ~queue_.needing(kAnyMultiplier);
  Warp& warp = state_.residents[scheduler_->pick(eligible)];
  nextIssueAt_ = now + config_.issueInterval;
  slots_[warp.slot].notBefore = {now + config_.warpIssueInterval, Counter::CyclesDependency};
  execute(warp, now);
  prepare(warp, now);
}

Cycle Pipeline::endCycle(Cycle now) {
  const Occupation stall = queue_.stall(std::max(now, nextIssueAt_), dispatcher_.occupations());
  account_.describe(nextIssueAt_, stall.cause, isa::countBits(state_.residents.running()));
  return std::min({stall.until, dispatcher_.nextEventAt(), nextWindDownAt_});
}

// Files the warp in the issue queue under whatever it now waits for.
void Pipeline::prepare(Warp& warp, Cycle now) {
  if (warp.finished()) {
    windDown(warp.slot, now);
    return;
  }
  const Slot& slot = slots_[warp.slot];
  const Wait wait = waitOf(warp, now);
  if (wait.isOpenEnded()) {
    queue_.place(warp.slot, wait);
  } else if (slot.lateCalculations != 0 && slot.scoreboard.reliesOnForecast(*slot.next)) {
    queue_.placeOnForecast(warp.slot, wait);
  } else {
    queue_.place(warp.slot, wait, executor_.needsOf(*slot.next));
  }
}

// A finished warp stays until its last result, whichever way the unit answers.
void Pipeline::windDown(unsigned index, Cycle now) {
  const Slot& slot = slots_[index];
  if (slot.lastResultAt > now) nextWindDownAt_ = std::min(nextWindDownAt_, slot.lastResultAt);
  if (slot.lateReads + slot.lateCalculations == 0 && slot.lastResultAt <= now) {
    awaitingResults_ &= ~isa::bit(index);
    queue_.remove(index);
    return;
  }
  awaitingResults_ |= isa::bit(index);
  queue_.place(index,
               {kNever, slot.lateReads != 0 ? Counter::CyclesMemory : Counter::CyclesDependency});
}

Wait Pipeline::waitOf(Warp& warp, Cycle now) {
  Slot& slot = slots_[warp.slot];
  if (!fetchNext(warp, now)) return {kNever, Counter::CyclesFetch};
  if ((warp.block->waiting & isa::bit(warp.slot)) != 0) return {kNever, Counter::CyclesBarrier};
  if (slot.awaitsConstant) return {kNever, Counter::CyclesConstantMiss};
  slot.atFence = slot.atFence && slot.lateReads + slot.lateStores != 0;
  if (slot.atFence) return {kNever, Counter::CyclesMemory};
  return std::max(slot.notBefore, slot.scoreboard.waitFor(*slot.next, addressLatency_));
}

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
  const isa::Pc group = pc / isa::Program::kFetchWords;
  if (slot.fetchedGroups[group % 2] == group) return true;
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
  slot.notBefore = std::max(slot.notBefore, {arrivesAt, Counter::CyclesFetch});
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

void Pipeline::execute(Warp& warp, Cycle now) {
  Slot& slot = slots_[warp.slot];
  const Decoded& decoded = *slot.next;
  const isa::LaneMask mask = isa::guardedLanes(decoded, warp);

  // A constant miss spends the issue slot, and the instruction issues again with its operand.
  if (decoded.constantSource != Decoded::kAbsent && !std::exchange(slot.holdsConstant, false) &&
      !executor_.readConstantOperand(decoded, warp, mask, now, slot.constant)) {
    slot.awaitsConstant = true;
    ++slot.lateReads;
    return;
  }

  issued(warp, decoded);
  state_.instructions.add(decoded, warp, mask);
  if (decoded.readsClock)
    slot.notBefore =
        std::max(slot.notBefore, {now + config_.clockLatency, Counter::CyclesDependency});
  if (decoded.unit == isa::Unit::Control) {
    executor_.control(decoded, now);
    control(decoded, warp, mask, now);
    return;
  }
  if (decoded.isArithmetic()) {
    calculate(decoded, warp, mask, now);
  } else {
    access(decoded, warp, mask, now);
  }
  isa::stepPast(decoded, warp);
}

void Pipeline::calculate(const Decoded& decoded, Warp& warp, isa::LaneMask mask, Cycle now) {
  Slot& slot = slots_[warp.slot];
  const auto [resultAt, isForecast] = executor_.calculate(decoded, warp, mask, now, slot.constant);
  slot.scoreboard.record(decoded, {resultAt, Counter::CyclesDependency});
  if (isForecast) {
    slot.scoreboard.markForecast(decoded, true);
    ++slot.lateCalculations;
  } else {
    slot.lastResultAt = std::max(slot.lastResultAt, resultAt);
  }
}

void Pipeline::access(const Decoded& decoded, Warp& warp, isa::LaneMask mask, Cycle now) {
  Slot& slot = slots_[warp.slot];
  const Wait result = executor_.access(decoded, warp, mask, now);
  slot.scoreboard.record(decoded, result);
  const bool isStore = decoded.instruction.opcode == isa::Opcode::St;
  if (result.isOpenEnded()) {
    ++(isStore ? slot.lateStores : slot.lateReads);
  } else if (!isStore) {
    slot.lastResultAt = std::max(slot.lastResultAt, result.until());
  }
}

void Pipeline::control(const Decoded& decoded, Warp& warp, isa::LaneMask mask, Cycle now) {
  Slot& slot = slots_[warp.slot];
  switch (isa::executeControl(decoded, warp, mask, state_.instructions)) {
    case isa::Control::Next: break;
    case isa::Control::Branched:
      slot.notBefore =
          std::max(slot.notBefore, {now + config_.branchLatency, Counter::CyclesBranch});
      break;
    case isa::Control::Fence: slot.atFence = true; break;
    case isa::Control::Barrier:
      leaveBarrier(state_.residents.arrive(warp, decoded, mask), now);
      break;
    case isa::Control::Finished: leaveBarrier(state_.residents.finish(warp), now); break;
    case isa::Control::Trap:
      state_.raise(
          warp.locate({.kind = isa::FaultKind::Trap, .thread = isa::lowestBit(mask)}, decoded.pc));
      break;
  }
}

void Pipeline::leaveBarrier(isa::WarpMask warps, Cycle now) {
  for (const unsigned index : isa::BitsOf(warps)) {
    Wait& notBefore = slots_[index].notBefore;
    notBefore = std::max(notBefore, {now + config_.barrierLatency, Counter::CyclesBarrier});
    prepare(state_.residents[index], now);
  }
}

void Pipeline::receive(const WarpOperation& operation, Cycle now) {
  if (operation.purpose == Purpose::Prefetch) return;
  Warp& warp = *operation.warp;
  Slot& slot = slots_[warp.slot];
  if (operation.fault) state_.raise(operation.fault);

  const bool isInstruction = operation.purpose == Purpose::Instruction;
  if (isInstruction && operation.decoded->isArithmetic()) {
    slot.scoreboard.markForecast(*operation.decoded, false);
    --slot.lateCalculations;
  } else if (isInstruction && operation.decoded->instruction.opcode == isa::Opcode::St) {
    --slot.lateStores;
  } else {
    --slot.lateReads;
  }
  switch (operation.purpose) {
    case Purpose::Fetch: finishFetch(slot, *warp.block->program); break;
    case Purpose::Prefetch: break;
    case Purpose::ConstantOperand:
      slot.awaitsConstant = false;
      slot.holdsConstant = true;
      break;
    case Purpose::Instruction:
      isa::writePredicate(*operation.decoded, warp, operation.operands);
      slot.scoreboard.record(*operation.decoded, {now, Counter::CyclesDependency});
      break;
  }
  if (queue_.isBlocked(warp.slot)) prepare(warp, now);
}

}  // namespace warploom
