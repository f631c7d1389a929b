#include "tlm/base/clock_domain.hpp"

#include <cmath>
#include <numeric>

namespace warploom {

ClockDomain::ClockDomain(double megahertz, bool wakeEveryCycle)
    : periodTicks_(sc_core::sc_time(1, sc_core::SC_MS).value()),
      periodDivisor_(std::llround(megahertz * 1000)),
      wakeEveryCycle_(wakeEveryCycle) {
  if (periodDivisor_ == 0 || periodTicks_ < periodDivisor_) {
    SC_REPORT_ERROR("/warploom/clock", "the time resolution is coarser than a clock's period");
  }
  const std::uint64_t common = std::gcd(periodTicks_, periodDivisor_);
  periodTicks_ /= common;
  periodDivisor_ /= common;
}

}  // namespace warploom
