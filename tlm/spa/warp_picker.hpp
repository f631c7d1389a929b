#pragma once

#include "tlm/chosen_policy.hpp"
#include "tlm/policy/warp_scheduler.hpp"
#include "tlm/spa/issue_queue.hpp"
#include "tlm/spa/sm_state.hpp"

namespace warploom {

// Shows a scheduler's warps to its policy, and checks the answers.
class WarpPicker final : policy::Warps {
 public:
  WarpPicker(const Config& config, SmState& state, const IssueQueue& queue, isa::WarpMask slots);

  void started(unsigned slot) {
    scheduler_([&](policy::WarpScheduler& scheduler) { scheduler.started(slot); });
  }

  // `eligible` is not empty.
  unsigned pick(isa::WarpMask eligible) {
    const unsigned slot = scheduler_(
        [&](policy::WarpScheduler& scheduler) { return scheduler.pick(eligible, *this); });
    if (!holds(eligible, slot)) refuse(slot, eligible);
    return slot;
  }

 private:
  static bool holds(isa::WarpMask warps, unsigned slot) {
    return slot < isa::kMaxWarps && (warps >> slot & 1) != 0;
  }

  [[nodiscard]] isa::WarpMask running() const override {
    return state_.residents.running() & slots_;
  }
  [[nodiscard]] isa::WarpMask awaitingMemory() const override;
  [[nodiscard]] isa::WarpMask atBarrier() const override;
  [[nodiscard]] Warp at(unsigned slot) const override;

  [[noreturn]] void refuse(unsigned slot, isa::WarpMask eligible) const;

  SmState& state_;
  const IssueQueue& queue_;
  isa::WarpMask slots_;
  ChosenPolicy<policy::WarpScheduler> scheduler_;
};

}  // namespace warploom
