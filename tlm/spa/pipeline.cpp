#include "tlm/spa/pipeline.hpp"

#include <algorithm>
#include <utility>

#include "tlm/base/prefetch.hpp"
#include "tlm/isa/cluster/barrier.hpp"

namespace warploom {

using isa::Decoded;
using isa::Warp;
using Purpose = WarpOperation::Purpose;

namespace {

// Roughly how many SMs' schedulers stay in the host's caches from one edge to the next.
constexpr unsigned kSmsInHostCache = 32;
constexpr std::size_t kRowBytes = isa::kUsualLanes * sizeof(std::uint32_t);

}  // namespace

Pipeline::Pipeline(const Config& config, SmState& state, Dispatcher& dispatcher, CacheControl& l1)
    : config_(config.sm),
      addressLatency_(config.shared.addressLatency),
      lineWords_(config.instructionCache.lineBytes / isa::kWordBytes),
      state_(state),
      dispatcher_(dispatcher),
      l1_(l1),
      executor_(config, state, dispatcher),
      issuesInTurn_(config.sm.mulOnSfu &&
                    config.sm.warpSize > config.sm.lanesOfAnArray() * config.sm.issueInterval),
      prefetchesSchedulers_(config.smCount() > kSmsInHostCache) {
  for (Dispatcher::Units& units : dispatcher.units()) {
    isa::WarpMask slots = 0;
    for (unsigned slot = 0; slot < config.sm.warps; ++slot) {
      if (dispatcher.schedulerOf(slot) == schedulers_.size()) slots |= isa::bit(slot);
    }
    schedulers_.push_back(std::make_unique<Scheduler>(config, state, entries_, units, slots));
  }
}

void Pipeline::takeResults(Cycle now) {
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
  slot.await = nullptr;
  slot.nthOfScheduler = warp.slot / config_.schedulers;
  slot.fetchedGroups.fill(isa::kNoPc);
  prefetchedPc_ = isa::kNoPc;
  slot.scoreboard.clear(warp.block->launch->registersPerThread);
  schedulerOf(warp.slot).picker.started(warp.slot);
  prepare(warp, now);
}

// Whoever has taken a unit that they share is the last to choose next time.
void Pipeline::issue(Cycle now) {
  if (prefetchesSchedulers_) {
    for (const auto& scheduler : schedulers_) prefetch(*scheduler);
    for (const Dispatcher::Units& units : dispatcher_.units()) {
      prefetch(units);
      prefetch<1>(&units.sp->sent);
      prefetch<1>(&units.integer->sent);
    }
  }
  unsigned index = firstScheduler_;
  for (std::size_t turns = schedulers_.size(); turns > 0; --turns) {
    Scheduler& scheduler = *schedulers_[index];
    index = index + 1 == schedulers_.size() ? 0 : index + 1;
    if (now < scheduler.nextIssueAt || !scheduler.needsALook(now)) continue;
    const isa::WarpMask eligible = scheduler.eligible(now);
    if (eligible == 0) continue;
    const std::uint64_t sharedBookings = dispatcher_.sharedBookings();
    issueFrom(scheduler, eligible, now);
    if (dispatcher_.sharedBookings() != sharedBookings) firstScheduler_ = index;
  }
}

void Pipeline::issueFrom(Scheduler& scheduler, isa::WarpMask eligible, Cycle now) {
  IssueQueue& queue = scheduler.queue;
  if (issuesInTurn_ && (eligible & queue.needing(kSp)) != 0)
    eligible &= ~queue.needing(kAnyMultiplier);
  const unsigned picked = scheduler.picker.pick(eligible);
  Warp& warp = state_.residents[picked];
  Slot& slot = slots_[picked];
  // A large chip's warps do not stay in the host's caches, so the misses had better overlap.
  prefetch<3 * kHostLineBytes>(&warp);
  prefetch<4 * kHostLineBytes>(&slot);
  scheduler.nextIssueAt = now + config_.issueInterval;
  execute(warp, slot, now);
  for (unsigned port = 1; port < config_.dispatchPorts; ++port) {
    prepare(warp, now);
    if ((queue.eligible(now, scheduler.units.occupations) & isa::bit(warp.slot)) == 0) break;
    const std::uint64_t before = warp.instructions;
    execute(warp, slot, now);
    state_.counters[Counter::PairedInstructions] += warp.instructions - before;
  }
  slot.holdUntil({now + config_.warpIssueInterval, Counter::CyclesDependency});
  prepare(warp, now);
}

Cycle Pipeline::endCycle(Cycle now) {
  Cycle next = std::min(dispatcher_.nextEventAt(), nextWindDownAt_);
  for (const auto& each : schedulers_) {
    Scheduler& scheduler = *each;
    if (scheduler.needsALook(now)) {
      const Occupation stall = scheduler.lookAhead(std::max(now, scheduler.nextIssueAt));
      scheduler.account.describe(now, scheduler.nextIssueAt, stall.cause,
                                 state_.residents.running() & scheduler.slots, state_.counters);
    }
    next = std::min(next, scheduler.stalledUntil);
  }
  return next;
}

IssueQueue& Pipeline::queueOf(unsigned slot) {
  Scheduler& scheduler = schedulerOf(slot);
  scheduler.units.haveChanged = true;
  return scheduler.queue;
}

// Files the warp in the issue queue under whatever it now waits for.
void Pipeline::prepare(Warp& warp, Cycle now) {
  if (warp.finished()) {
    windDown(warp.slot, now);
    return;
  }
  Slot& slot = slots_[warp.slot];
  const Wait wait = findWait(warp, slot, now);
  IssueQueue& queue = queueOf(warp.slot);
  if (wait.isOpenEnded()) {
    queue.place(warp.slot, wait);
  } else if (slot.lateCalculations != 0 && slot.scoreboard.reliesOnForecast(*slot.next)) {
    queue.placeOnForecast(warp.slot, wait);
  } else {
    queue.place(warp.slot, wait, executor_.needsOf(*slot.next));
  }
}

// A finished warp stays until its last result, whichever way the unit answers.
void Pipeline::windDown(unsigned index, Cycle now) {
  const Slot& slot = slots_[index];
  if (slot.lastResultAt > now) nextWindDownAt_ = std::min(nextWindDownAt_, slot.lastResultAt);
  const unsigned reads = slot.lateReads + dispatcher_.backgroundOf(index);
  if (reads + slot.lateCalculations == 0 && slot.lastResultAt <= now) {
    awaitingResults_ &= ~isa::bit(index);
    queueOf(index).remove(index);
    return;
  }
  awaitingResults_ |= isa::bit(index);
  queueOf(index).place(index,
                       {kNever, reads != 0 ? Counter::CyclesMemory : Counter::CyclesDependency});
}

// An instruction has mostly been fetched along with those before it.
inline bool Pipeline::findNextInBuffer(const Warp& warp, Slot& slot) {
  slot.next = warp.block->program->find(warp.path.pc);
  return slot.next != nullptr && slot.holds(warp.path.pc) && slot.holds(slot.next->next - 1);
}

inline Wait Pipeline::findWait(Warp& warp, Slot& slot, Cycle now) {
  if (!findNextInBuffer(warp, slot) && !fetchNext(warp, now)) return {kNever, Counter::CyclesFetch};
  if ((warp.block->waiting & isa::bit(warp.slot)) != 0) return {kNever, Counter::CyclesBarrier};
  if (slot.awaitsConstant || slot.atFence || slot.await != nullptr) [[unlikely]] {
    if (const std::optional<Counter> cause = findHold(warp, slot)) return {kNever, *cause};
  }
  return later(slot.notBefore, slot.scoreboard.waitFor(*slot.next, addressLatency_));
}

// Ends those of the warp's holds that are over, and gives the cause of one that is not.
std::optional<Counter> Pipeline::findHold(Warp& warp, Slot& slot) {
  if (slot.awaitsConstant) return Counter::CyclesConstantMiss;
  if (slot.atFence) {
    if (slot.lateReads + slot.lateStores != 0) return Counter::CyclesMemory;
    slot.atFence = false;
    l1_.invalidateData();
  }
  if (slot.await != nullptr) {
    const isa::Instruction& await = slot.await->instruction;
    const isa::Group kind = await.modifiers.group;
    if (!warp.groups(kind).areComplete(await.src[0].value))
      return kind == isa::Group::Matrices ? Counter::CyclesTensorBusy : Counter::CyclesMemory;
    slot.await = nullptr;
    // The TMA's stores went past it.
    if (kind == isa::Group::Bulk) l1_.invalidateData();
  }
  return std::nullopt;
}

void Pipeline::execute(Warp& warp, Slot& slot, Cycle now) {
  const Decoded& decoded = *slot.next;
#pragma GCC unroll 3
  for (const Decoded::Source& source : decoded.sources)
    prefetch<kRowBytes>(warp.registers.data() + source.offset);
  prefetch<kRowBytes>(decoded.resultIn(warp));
  prefetch<1>(static_cast<const void*>(warp.block->program->instructions().data() + decoded.next));
  if (!isa::hasMet(decoded, warp)) {
    slot.notBefore = {now + config_.branchLatency, Counter::CyclesBranch};
    return;
  }
  const isa::LaneMask mask = isa::guardedLanes(decoded, warp);

  // A constant miss spends the issue slot, and the instruction issues again with its operand.
  if (decoded.constantSource != Decoded::kAbsent && !obtainConstantOperand(warp, mask, now)) return;

  const bool isAsync = decoded.unit == isa::Unit::Async;
  if (isAsync && suspends({decoded, warp, mask, now, 0})) return;

  issued(warp, decoded);
  state_.instructions.add(decoded, warp, mask);
  if (decoded.readsClock) slot.holdUntil({now + config_.clockLatency, Counter::CyclesDependency});
  if (decoded.unit == isa::Unit::Control) return control({decoded, warp, mask, now, 0});

  const Executor::Issue issue{decoded, warp, mask, now, collectOperands(decoded, warp, slot, now)};
  if (decoded.isArithmetic()) {
    calculate(issue, slot);
  } else {
    access(issue);
  }
  isa::stepPast(decoded, warp);
  if (isAsync) wakeSleepers(now);
}

// False on a miss, which the warp then waits for.
bool Pipeline::obtainConstantOperand(Warp& warp, isa::LaneMask mask, Cycle now) {
  Slot& slot = slots_[warp.slot];
  if (!slot.constant) slot.constant = std::make_unique<Executor::ConstantOperand>();
  if (std::exchange(slot.holdsConstant, false) ||
      executor_.readConstantOperand(*slot.next, warp, mask, now, *slot.constant)) {
    return true;
  }
  slot.awaitsConstant = true;
  ++slot.lateReads;
  return false;
}

// Returns what that adds to the instruction's latency.
inline unsigned Pipeline::collectOperands(const Decoded& decoded, const Warp& warp,
                                          const Slot& slot, Cycle now) {
  if (config_.collectors == 0) return 0;
  Scheduler& scheduler = schedulerOf(warp.slot);
  const unsigned delay = scheduler.collectors.collect(decoded, slot.nthOfScheduler, now);
  scheduler.units.occupations[kCollector] = {scheduler.collectors.freeAt(),
                                             Counter::CyclesRegistersBusy};
  state_.counters[Counter::RegisterConflictCycles] += delay;
  return delay;
}

inline void Pipeline::calculate(const Executor::Issue& issue, Slot& slot) {
  const Decoded& decoded = issue.decoded;
  const auto [resultAt, isForecast] = executor_.calculate(issue, slot.constant.get());
  slot.scoreboard.record(decoded, {resultAt, Counter::CyclesDependency});
  if (isForecast) {
    slot.scoreboard.markForecast(decoded, true);
    ++slot.lateCalculations;
  } else {
    slot.lastResultAt = std::max(slot.lastResultAt, resultAt);
  }
}

void Pipeline::access(const Executor::Issue& issue) {
  const Decoded& decoded = issue.decoded;
  Slot& slot = slots_[issue.warp.slot];
  const Wait result = executor_.access(issue);
  slot.scoreboard.record(decoded, result);
  const bool isStore = decoded.instruction.opcode == isa::Opcode::St;
  if (result.isOpenEnded()) {
    ++(isStore ? slot.lateStores : slot.lateReads);
  } else if (!isStore) {
    slot.lastResultAt = std::max(slot.lastResultAt, result.until());
  }
}

void Pipeline::control(const Executor::Issue& issue) {
  const auto& [decoded, warp, mask, now, operandDelay] = issue;
  executor_.control(issue);
  Slot& slot = slots_[warp.slot];
  switch (isa::executeControl(decoded, warp, mask, state_.instructions)) {
    case isa::Control::Next: break;
    case isa::Control::Branched:
      slot.holdUntil({now + config_.branchLatency, Counter::CyclesBranch});
      break;
    case isa::Control::Fence: slot.atFence = true; break;
    case isa::Control::Await: slot.await = &decoded; break;
    case isa::Control::Barrier:
      leaveBarrier(state_.residents.arrive(warp, decoded, mask), now);
      break;
    case isa::Control::Finished:
      leaveBarrier(state_.residents.finish(warp), now);
      isa::noticeExitInCluster(*warp.block);
      break;
    case isa::Control::Trap:
      state_.raise(
          warp.locate({.kind = isa::FaultKind::Trap, .thread = isa::lowestBit(mask)}, decoded.pc));
      break;
  }
}

void Pipeline::leaveBarrier(isa::WarpMask warps, Cycle now) {
  for (const unsigned index : isa::BitsOf(warps)) {
    slots_[index].holdUntil({now + config_.barrierLatency, Counter::CyclesBarrier});
    prepare(state_.residents[index], now);
  }
}

// That spends the issue slot, and the instruction issues again when the warp wakes.
bool Pipeline::suspends(const Executor::Issue& issue) {
  const std::optional<Wait> sleep = executor_.extensionFor(isa::Unit::Async).suspend(issue);
  if (sleep) slots_[issue.warp.slot].notBefore = *sleep;
  return sleep.has_value();
}

void Pipeline::wakeSleepers(Cycle now) {
  for (const unsigned index : isa::BitsOf(executor_.extensionFor(isa::Unit::Async).takeWoken())) {
    Wait& notBefore = slots_[index].notBefore;
    notBefore = {now + 1, notBefore.cause()};
    prepare(state_.residents[index], now);
  }
}

void Pipeline::receive(WarpOperation& operation, Cycle now) {
  if (operation.purpose == Purpose::Prefetch) return;
  Warp& warp = *operation.warp;
  prefetch<2 * kHostLineBytes>(&warp);
  Slot& slot = slots_[warp.slot];
  prefetch<4 * kHostLineBytes>(&slot);
  if (operation.fault) state_.raise(operation.fault);
  if (operation.twin != nullptr) [[unlikely]] {
    std::exchange(operation.twin, nullptr)->twin = nullptr;
    return;
  }

  const bool isInstruction = operation.purpose == Purpose::Instruction;
  if (operation.purpose == Purpose::Background) {
    --dispatcher_.backgroundOf(warp.slot);
  } else if (isInstruction && operation.decoded->isArithmetic()) {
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
    case Purpose::Background:
      executor_.extensionFor(operation.decoded->unit).complete(operation, now);
      if (operation.decoded->unit == isa::Unit::Async) wakeSleepers(now);
      break;
    case Purpose::ConstantOperand:
      slot.awaitsConstant = false;
      slot.holdsConstant = true;
      break;
    case Purpose::Instruction:
      isa::writePredicate(*operation.decoded, warp, operation.operands);
      slot.scoreboard.record(*operation.decoded, {now, Counter::CyclesDependency});
      break;
  }
  if (schedulerOf(warp.slot).queue.isBlocked(warp.slot)) prepare(warp, now);
}

}  // namespace warploom
