#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <systemc>

#include "tlm/base/counters.hpp"
#include "tlm/base/cycle.hpp"
#include "tlm/base/divisor.hpp"

namespace warploom {

class Agenda;

// sc_time_stamp(), without a call into the library.
inline const sc_core::sc_time& timeNow() {
  return sc_core::sc_get_curr_simcontext()->time_stamp();
}

// A clock as a value. Edges are computed from the exact period, so rounding never accumulates.
class ClockDomain {
 public:
  // The frequency is kept to 1 kHz. Fixes SystemC's time resolution, so set that first.
  explicit ClockDomain(double megahertz, bool wakeEveryCycle = false);

  [[nodiscard]] sc_core::sc_time edge(Cycle cycle) const {
    return sc_core::sc_time::from_value(unitsAt(cycle));
  }
  // The latest edge at or before `time`.
  [[nodiscard]] Cycle cycleAt(const sc_core::sc_time& time) const {
    return divide(Wide{time.value()} * periodDivisor_.value(), periodUnits_);
  }
  [[nodiscard]] Cycle edgeAfter(const sc_core::sc_time& time) const { return cycleAt(time) + 1; }
  [[nodiscard]] Cycle now() const { return cycleAt(timeNow()); }
  // The delay from now to an edge that has not passed.
  [[nodiscard]] sc_core::sc_time until(Cycle cycle) const {
    const std::uint64_t units = unitsAt(cycle) - timeNow().value();
    sc_core::sc_time& delay = delays_[units % delays_.size()];
    if (delay.value() != units) delay = sc_core::sc_time::from_value(units);
    return delay;
  }
  [[nodiscard]] bool wakesEveryCycle() const { return wakeEveryCycle_; }

  // The first call makes it, as a child of the module under construction.
  [[nodiscard]] Agenda& agenda() const;
  [[nodiscard]] WakeUps wakeUps() const;

 private:
  using Wide = __uint128_t;

  // The wide division is a library call, and only very long runs need it.
  static std::uint64_t divide(Wide value, const Divisor& divisor) {
    if (value >= Divisor::kDividendLimit) [[unlikely]]
      return static_cast<std::uint64_t>(value / divisor.value());
    return static_cast<std::uint64_t>(value) / divisor;
  }

  [[nodiscard]] std::uint64_t unitsAt(Cycle cycle) const {
    return divide(Wide{cycle} * periodUnits_.value() + periodDivisor_.value() - 1, periodDivisor_);
  }

  // The period is periodUnits_ / periodDivisor_ units of the time resolution.
  Divisor periodUnits_;
  Divisor periodDivisor_;
  bool wakeEveryCycle_;
  mutable std::shared_ptr<Agenda> agenda_;
  // Recent ones, since making an sc_time is a call into the library.
  mutable std::array<sc_core::sc_time, 128> delays_;
};

}  // namespace warploom
