#pragma once

#include <tlm_utils/tlm_quantumkeeper.h>

#include <algorithm>
#include <cstdint>
#include <systemc>

#include "platform/riscv/hart.hpp"

namespace warploom::riscv {

// Ties the hart's count of cycles to simulated time: cycle n begins at n periods.
class HartClock : private tlm_utils::tlm_quantumkeeper {
 public:
  HartClock(Hart& hart, const sc_core::sc_time& period) : hart_(hart), period_(period.value()) {}

  // The hart's time, which is never behind the kernel's.
  [[nodiscard]] sc_core::sc_time now() const {
    return sc_core::sc_time::from_value(hart_.progress().cycles * period_);
  }

  [[nodiscard]] std::uint64_t cyclesLeftInQuantum() const {
    const std::uint64_t cycles = hart_.progress().cycles;
    return std::max(firstCycleFrom(m_next_sync_point), cycles + 1) - cycles;
  }

  // Lets the simulation catch up with the hart.
  void synchronise() {
    set(now() - sc_core::sc_time_stamp());
    sync();
  }
  void synchroniseIfDue() {
    if (now() >= m_next_sync_point) synchronise();
  }
  // Makes the hart give way after the instruction that it is executing.
  void endQuantum() { m_next_sync_point = sc_core::SC_ZERO_TIME; }

  // Counts the cycles that the hart has spent waiting, up to `time`.
  void stallUntil(const sc_core::sc_time& time) {
    hart_.stall(firstCycleFrom(time) - hart_.progress().cycles);
  }

 private:
  [[nodiscard]] std::uint64_t firstCycleFrom(const sc_core::sc_time& time) const {
    return (time.value() + period_ - 1) / period_;
  }

  Hart& hart_;
  std::uint64_t period_;
};

}  // namespace warploom::riscv
