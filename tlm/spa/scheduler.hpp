#pragma once

#include "tlm/spa/cycle_account.hpp"
#include "tlm/spa/dispatcher.hpp"
#include "tlm/spa/operand_collectors.hpp"
#include "tlm/spa/warp_picker.hpp"

namespace warploom {

// What each of an SM's warp schedulers has for itself.
struct Scheduler {
  Scheduler(const Config& config, SmState& state, IssueQueue::Entries& entries,
            Dispatcher::Units& itsUnits, isa::WarpMask itsSlots)
      : slots(itsSlots),
        units(itsUnits),
        queue(entries),
        picker(config, state, queue, itsSlots),
        collectors(config.sm) {}

  [[nodiscard]] bool needsALook(Cycle now) const {
    return units.haveChanged || stalledUntil <= now;
  }

  // Works out whether a warp can issue at `cycle` as things stand, and if none can, why.
  Occupation lookAhead(Cycle cycle) {
    foreseen = queue.eligible(cycle, units.occupations);
    const Occupation stall = foreseen != 0 ? Occupation{cycle, Counter::CyclesIssuing}
                                           : queue.stall(cycle, units.occupations);
    stalledUntil = stall.until;
    units.haveChanged = false;
    return stall;
  }

  isa::WarpMask eligible(Cycle now) {
    const bool isAsForeseen = foreseen != 0 && stalledUntil == now && !units.haveChanged;
    return isAsForeseen ? foreseen : queue.eligible(now, units.occupations);
  }

  const isa::WarpMask slots;
  Dispatcher::Units& units;
  Cycle nextIssueAt = 0;
  Cycle stalledUntil = kNever;  // unless its warps or its units change
  isa::WarpMask foreseen = 0;   // the warps that lookAhead found eligible
  IssueQueue queue;
  WarpPicker picker;
  OperandCollectors collectors;
  CycleAccount account;
};

}  // namespace warploom
