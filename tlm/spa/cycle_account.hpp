#pragma once

#include <algorithm>
#include <utility>

#include "tlm/base/counters.hpp"
#include "tlm/base/cycle.hpp"
#include "tlm/base/probe.hpp"
#include "tlm/isa/warp/bits.hpp"
#include "tlm/isa/warp/warp.hpp"

namespace warploom {

// Gives every cycle of a scheduler to one cause, those that it sleeps through too.
class CycleAccount {
 public:
  // Until when it issues, the cause from then on, and how many warps are resident.
  Probe<Cycle, Counter, unsigned> described;

  // From `now` on. The cycles before it may be settled.
  void describe(Cycle now, Cycle issuingUntil, Counter thenCause, isa::WarpMask residents,
                Counters& counters) {
    const bool goesOnIssuing = cause_ == Counter::CyclesIssuing && thenCause == cause_;
    if (!goesOnIssuing || residents != residents_) {
      addUnsettled(now, counters);
      settled_ = now;
    }
    if (std::exchange(residents_, residents) != residents)
      residentWarps_ = isa::countBits(residents);
    issuingUntil_ = issuingUntil;
    cause_ = thenCause;
    described(issuingUntil_, cause_, residentWarps_);
  }

  // Adds the cycles before `now` that are not settled yet.
  void addUnsettled(Cycle now, Counters& counters) const {
    const Cycle stalledFrom = std::clamp(issuingUntil_, settled_, now);
    counters[Counter::CyclesIssuing] += stalledFrom - settled_;
    counters[cause_] += now - stalledFrom;
    counters[Counter::ResidentWarpCycles] += (now - settled_) * residentWarps_;
  }

 private:
  Cycle settled_ = 0;
  Cycle issuingUntil_ = 0;
  isa::WarpMask residents_ = 0;
  Counter cause_ = Counter::CyclesIdle;
  unsigned residentWarps_ = 0;
};

}  // namespace warploom
