#include "tlm/base/clock_domain.hpp"

#include <cmath>
#include <numeric>

#include "tlm/base/agenda.hpp"

namespace warploom {

ClockDomain::ClockDomain(double megahertz, bool wakeEveryCycle) : wakeEveryCycle_(wakeEveryCycle) {
  const std::uint64_t millisecond = sc_core::sc_time(1, sc_core::SC_MS).value();
  const std::uint64_t kilohertz = std::llround(megahertz * 1000);
  if (kilohertz == 0 || millisecond < kilohertz) {
    SC_REPORT_ERROR("/warploom/clock", "the time resolution is coarser than a clock's period");
    return;
  }
  const std::uint64_t common = std::gcd(millisecond, kilohertz);
  periodUnits_ = Divisor(millisecond / common);
  periodDivisor_ = Divisor(kilohertz / common);
}

Agenda& ClockDomain::agenda() const {
  if (!agenda_) agenda_ = std::make_shared<Agenda>("agenda", *this);
  return *agenda_;
}

WakeUps ClockDomain::wakeUps() const {
  return agenda_ ? agenda_->wakeUps() : WakeUps{};
}

}  // namespace warploom
