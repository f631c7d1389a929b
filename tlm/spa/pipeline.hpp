#pragma once

#include <vector>

#include "tlm/base/cache_control.hpp"
#include "tlm/base/probe.hpp"
#include "tlm/spa/executor.hpp"
#include "tlm/spa/scheduler.hpp"

namespace warploom {

// The timed life of an SM's warps: fetch, wait, issue, write back. On each edge that it works on,
// the SM calls beginCycle, issue and endCycle.
class Pipeline {
 public:
  Probe<isa::Warp, isa::Decoded> issued;

  // A fence empties `l1`.
  Pipeline(const Config& config, SmState& state, Dispatcher& dispatcher, CacheControl& l1);

  void beginCycle(Cycle now) {
    if (std::min(dispatcher_.nextEventAt(), nextWindDownAt_) <= now) takeResults(now);
  }
  void start(isa::Warp& warp, Cycle now);
  // For a warp that has been made to finish.
  void withdraw(const isa::Warp& warp, Cycle now) {
    if (!slots_.empty()) windDown(warp.slot, now);
  }
  // For warps that have passed their cluster's barrier.
  void resume(isa::WarpMask warps, Cycle now) {
    for (const unsigned slot : isa::BitsOf(warps)) prepare(state_.residents[slot], now);
  }
  // A peer has ended the phase of one of the block's mbarriers.
  void noticePhaseEnd(const isa::Block& block, Cycle now) {
    executor_.extensionFor(isa::Unit::Async).noticePhaseEnd(block);
    wakeSleepers(now);
  }
  void issue(Cycle now);
  // Returns the next edge on which something can happen.
  Cycle endCycle(Cycle now);

  // The finished warps whose results have not all come. They keep their registers.
  [[nodiscard]] isa::WarpMask awaitingResults() const { return awaitingResults_; }
  [[nodiscard]] const Scheduler& scheduler(unsigned index) const { return *schedulers_[index]; }
  // What the warp in that slot was last found to wait for.
  [[nodiscard]] Wait waitOf(unsigned slot) const { return schedulerOf(slot).queue.waitOf(slot); }
  void addUnsettledCycles(Cycle now, Counters& counters) const {
    for (const auto& scheduler : schedulers_) scheduler->account.addUnsettled(now, counters);
  }

 private:
  // What every instruction needs comes first.
  struct alignas(64) Slot {
    const isa::Decoded* next = nullptr;
    const isa::Decoded* await = nullptr;  // that it is held at
    Wait notBefore;
    Cycle lastResultAt = 0;  // of those that were answered in the call
    unsigned lateCalculations = 0;
    unsigned lateReads = 0;
    unsigned lateStores = 0;  // these may outlive the warp
    bool isFetching = false;
    bool awaitsConstant = false;
    bool holdsConstant = false;
    bool atFence = false;
    std::array<isa::Pc, 2> fetchedGroups{};  // an instruction may lie across two
    isa::Pc fetchingPc = 0;
    unsigned nthOfScheduler = 0;
    std::unique_ptr<Executor::ConstantOperand> constant;  // large, and most kernels have none
    Scoreboard scoreboard;
    isa::Program::FetchBuffer fetchBuffer{};

    void holdUntil(Wait wait) { notBefore = later(notBefore, wait); }
    [[nodiscard]] bool holds(isa::Pc pc) const {
      const isa::Pc group = pc / isa::Program::kFetchWords;
      return fetchedGroups[group % 2] == group;
    }
  };

  [[nodiscard]] Scheduler& schedulerOf(unsigned slot) const {
    return *schedulers_[dispatcher_.schedulerOf(slot)];
  }
  // For a change to it, which its scheduler then has to look at.
  IssueQueue& queueOf(unsigned slot);

  void takeResults(Cycle now);
  void issueFrom(Scheduler& scheduler, isa::WarpMask eligible, Cycle now);
  void prepare(isa::Warp& warp, Cycle now);
  void windDown(unsigned index, Cycle now);
  Wait findWait(isa::Warp& warp, Slot& slot, Cycle now);
  std::optional<Counter> findHold(isa::Warp& warp, Slot& slot);
  static bool findNextInBuffer(const isa::Warp& warp, Slot& slot);
  bool fetchNext(isa::Warp& warp, Cycle now);
  bool fetchGroup(isa::Warp& warp, isa::Pc pc, Cycle now);
  void prefetchAfter(isa::Warp& warp, isa::Pc pc, Cycle now);
  static void finishFetch(Slot& slot, isa::Program& program);
  void execute(isa::Warp& warp, Slot& slot, Cycle now);
  bool obtainConstantOperand(isa::Warp& warp, isa::LaneMask mask, Cycle now);
  unsigned collectOperands(const isa::Decoded& decoded, const isa::Warp& warp, const Slot& slot,
                           Cycle now);
  void calculate(const Executor::Issue& issue, Slot& slot);
  void access(const Executor::Issue& issue);
  void control(const Executor::Issue& issue);
  void leaveBarrier(isa::WarpMask warps, Cycle now);
  bool suspends(const Executor::Issue& issue);
  void wakeSleepers(Cycle now);
  void receive(WarpOperation& operation, Cycle now);

  const Config::Sm& config_;
  unsigned addressLatency_;
  unsigned lineWords_;  // of the instruction cache
  SmState& state_;
  Dispatcher& dispatcher_;
  CacheControl& l1_;
  Executor executor_;
  IssueQueue::Entries entries_;
  std::vector<std::unique_ptr<Scheduler>> schedulers_;
  unsigned firstScheduler_ = 0;  // to choose on an edge
  // Another issue follows while the SPs are busy, so a multiply can leave them to work that has no
  // other unit, and take the SFUs then.
  bool issuesInTurn_;
  bool prefetchesSchedulers_;
  std::vector<Slot> slots_;
  isa::Access fetchAccess_;
  isa::Program::FetchBuffer prefetched_{};  // never read
  isa::Pc prefetchedPc_ = isa::kNoPc;
  isa::WarpMask awaitingResults_ = 0;
  Cycle nextWindDownAt_ = kNever;
};

}  // namespace warploom
