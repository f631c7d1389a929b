#include "platform/profile/sm_watcher.hpp"

#include <algorithm>

#include "tlm/isa/disassembler.hpp"

namespace warploom::profile {
namespace {

using enum Counter;

// The units count these in the call that issues an instruction.
constexpr Counter kCountedAtIssue[] = {SharedPasses,      SharedConflictPasses, LoadTransactions,
                                       StoreTransactions, AtomicTransactions,   RequestedBytes,
                                       TransactionBytes};

std::size_t indexOf(Counter cause) {
  return static_cast<std::size_t>(cause);
}

bool isBusyUnit(Counter cause) {
  return cause >= CyclesSpBusy && cause <= CyclesTextureBusy;
}

bool canCause(isa::Unit unit, Counter cause) {
  switch (cause) {
    case CyclesMemory: return unit == isa::Unit::Lsu;
    case CyclesTexture: return unit == isa::Unit::Texture;
    case CyclesConstantMiss: return unit == isa::Unit::Constant;
    case CyclesDependency: return unit != isa::Unit::Lsu && unit != isa::Unit::Texture;
    default: return false;
  }
}

}  // namespace

SmWatcher::SmWatcher(Sm& sm) : sm_(sm) {
  sm.admitted.attach([this](const isa::Block& block) {
    for (const unsigned slot : isa::BitsOf(block.warps)) {
      if (slot >= warps_.size()) warps_.resize(slot + 1);
      warps_[slot] = {};
      if (listings_) warps_[slot].listing = listings_(*block.launch);
    }
  });
  sm.watchInstructions(
      this, [this](const isa::Warp& warp, const isa::Decoded& decoded) { onIssue(warp, decoded); });
  // A miss of a constant operand spends the slot although nothing issues.
  sm.dispatcher().constants.sent.attach([this](const WarpOperation& operation) {
    if (!listings_) return;
    issuer_ = &instructionOf(*operation.warp, *operation.decoded);
    isIssuing_ = true;
  });
  sm.dispatcher().occupied.attach(
      [this](const Occupations& occupations) { onOccupied(occupations); });
  // The LSU is kept full by the access that it works on, not by the last to join its queue.
  sm.lsu().sent.attach([this](const MemoryRequest&, const WarpOperation& operation) {
    if (!listings_) return;
    settleCycles();
    const auto known = accesses_.find(operation.decoded);
    holders_[indexOf(CyclesLsuBusy)] = known != accesses_.end() ? known->second : issuer_;
    if (cause_ == CyclesLsuBusy) culprit_ = holders_[indexOf(CyclesLsuBusy)];
  });
  sm.account().described.attach(
      [this](Cycle issuingUntil, Counter cause, unsigned) { onDescribed(issuingUntil, cause); });
}

void SmWatcher::chargeTo(Listings listings) {
  settleWork();
  settleCycles();
  listings_ = std::move(listings);
  accesses_.clear();
  worker_ = issuer_ = slotOwner_ = culprit_ = nullptr;
  holders_.fill(nullptr);
}

BusyCycles SmWatcher::busyCycles() {
  settleBusy();
  return busy_;
}

void SmWatcher::onIssue(const isa::Warp& warp, const isa::Decoded& decoded) {
  if (!listings_) return;
  settleWork();
  worker_ = issuer_ = &instructionOf(warp, decoded);
  if (decoded.unit == isa::Unit::Lsu) accesses_[&decoded] = issuer_;
  isIssuing_ = true;

  WarpHistory& history = warps_[warp.slot];
  history.warp = &warp;
  history.last = issuer_;
  for (const unsigned location : decoded.writes) {
    if (location >= history.writers.size()) history.writers.resize(location + 1);
    history.writers[location] = {issuer_, decoded.unit, ++issues_};
  }
}

void SmWatcher::onOccupied(const Occupations& occupations) {
  settleBusy();
  for (unsigned resource = 0; isIssuing_ && resource < kResources; ++resource) {
    const auto [until, cause] = occupations[resource];
    if (resource == kAnyMultiplier || until == occupations_[resource].until) continue;
    Instruction*& holder = holders_[indexOf(cause)];
    if (cause != CyclesLsuBusy || holder == nullptr) holder = issuer_;
  }
  occupations_ = occupations;
}

void SmWatcher::onDescribed(Cycle issuingUntil, Counter cause) {
  settleCycles();
  slotOwner_ = issuer_;
  isIssuing_ = false;
  issuingUntil_ = issuingUntil;
  cause_ = cause;
  culprit_ = listings_ && cause != CyclesIdle ? culpritOf(cause) : nullptr;
}

void SmWatcher::settleWork() {
  const auto take = [this](Counter counter, std::uint64_t count) {
    if (worker_ != nullptr) worker_->counters[counter] += count - counted_[counter];
    counted_[counter] = count;
  };
  const SmState& state = sm_.state();
  take(WarpInstructions, state.instructions.warpInstructions);
  take(ThreadInstructions, state.instructions.threadInstructions);
  take(Branches, state.instructions.branches);
  take(DivergentBranches, state.instructions.divergentBranches);
  for (const Counter counter : kCountedAtIssue) take(counter, state.counters[counter]);
}

void SmWatcher::settleCycles() {
  const Cycle now = sm_.clock().now();
  const Cycle stalledFrom = std::clamp(issuingUntil_, cyclesSettled_, now);
  if (slotOwner_ != nullptr) slotOwner_->counters[CyclesIssuing] += stalledFrom - cyclesSettled_;
  if (culprit_ != nullptr) culprit_->counters[cause_] += now - stalledFrom;
  cyclesSettled_ = now;
}

void SmWatcher::settleBusy() {
  const Cycle now = sm_.clock().now();
  const auto busy = [&](Resource resource) {
    return std::clamp(occupations_[resource].until, busySettled_, now) - busySettled_;
  };
  busy_.sp += busy(kSp);
  busy_.sfu += busy(kSfu);
  busy_.dp += busy(kDp);
  busy_.shared += busy(kShared);
  busySettled_ = now;
}

Instruction& SmWatcher::instructionOf(const isa::Warp& warp, const isa::Decoded& decoded) {
  Instruction& instruction = warps_[warp.slot].listing->instructions[decoded.pc];
  if (instruction.text.empty()) instruction.text = isa::disassemble(decoded.instruction);
  return instruction;
}

Instruction* SmWatcher::culpritOf(Counter cause) {
  if (cause == CyclesIssuing) return issuer_;
  if (isBusyUnit(cause)) {
    Instruction* holder = holders_[indexOf(cause)];
    return holder != nullptr ? holder : issuer_;
  }
  // The warp that will be ready first, of those that wait for this.
  const Pipeline& pipeline = sm_.pipeline();
  const WarpHistory* first = nullptr;
  Wait soonest;
  for (const unsigned slot :
       isa::BitsOf(sm_.state().residents.running() | pipeline.awaitingResults())) {
    const Wait wait = pipeline.queue().waitOf(slot);
    if (wait.cause() != cause || (first != nullptr && soonest <= wait)) continue;
    first = &warps_[slot];
    soonest = wait;
  }
  return first != nullptr ? awaitedBy(*first, cause) : issuer_;
}

Instruction* SmWatcher::awaitedBy(const WarpHistory& history, Counter cause) {
  if (history.warp == nullptr) return &history.listing->instructions[0];
  if (history.warp->finished()) return history.last;
  const isa::Pc pc = history.warp->path.pc;
  const isa::Program& program = *history.warp->block->program;
  if (cause == CyclesFetch)
    return program.contains(pc) ? &history.listing->instructions[pc] : history.last;
  const isa::Decoded* next = program.find(pc);
  if (next == nullptr) return history.last;
  if (cause == CyclesConstantMiss && next->constantSource != isa::Decoded::kAbsent)
    return &instructionOf(*history.warp, *next);

  Issue latest{history.last};  // as for a branch, a barrier or a fence
  for (const unsigned location : next->readsAndWrites) {
    if (location >= history.writers.size()) continue;
    const Issue& writer = history.writers[location];
    if (writer.order > latest.order && canCause(writer.unit, cause)) latest = writer;
  }
  return latest.instruction;
}

}  // namespace warploom::profile
