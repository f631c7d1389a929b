#pragma once

#include <cstdint>
#include <systemc>

#include "tlm/base/cycle.hpp"

namespace warploom {

// A clock as a value. Edges are computed from the exact period, so rounding never accumulates.
class ClockDomain {
 public:
  // The frequency is kept to 1 kHz. Fixes SystemC's time resolution, so set that first.
  explicit ClockDomain(double megahertz, bool wakeEveryCycle = false);

  [[nodiscard]] sc_core::sc_time edge(Cycle cycle) const {
    return sc_core::sc_time::from_value(
        divide(Wide{cycle} * periodTicks_ + periodDivisor_ - 1, periodDivisor_));
  }
  // The latest edge at or before `time`.
  [[nodiscard]] Cycle cycleAt(const sc_core::sc_time& time) const {
    return divide(Wide{time.value()} * periodDivisor_, periodTicks_);
  }
  [[nodiscard]] Cycle edgeAfter(const sc_core::sc_time& time) const { return cycleAt(time) + 1; }
  [[nodiscard]] Cycle now() const { return cycleAt(sc_core::sc_time_stamp()); }
  // The delay from now to an edge that has not passed.
  [[nodiscard]] sc_core::sc_time until(Cycle cycle) const {
    return edge(cycle) - sc_core::sc_time_stamp();
  }
  [[nodiscard]] bool wakesEveryCycle() const { return wakeEveryCycle_; }

 private:
  using Wide = __uint128_t;

  // The wide division is a library call, and only very long runs need it.
  static std::uint64_t divide(Wide value, std::uint64_t divisor) {
    return value >> 64 == 0 ? static_cast<std::uint64_t>(value) / divisor
                            : static_cast<std::uint64_t>(value / divisor);
  }

  // The period is periodTicks_ / periodDivisor_ units of the time resolution.
  std::uint64_t periodTicks_;
  std::uint64_t periodDivisor_;
  bool wakeEveryCycle_;
};

}  // namespace warploom
