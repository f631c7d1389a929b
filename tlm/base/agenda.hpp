#pragma once

#include <array>
#include <cstdint>
#include <systemc>
#include <vector>

#include "tlm/base/clock_domain.hpp"

namespace warploom {

class Clocked;

// Which of a clock's units want which edge. One process ticks them, so an edge costs SystemC one
// event however many units work on it, and none if none does.
class Agenda : public sc_core::sc_module {
 public:
  Agenda(const sc_core::sc_module_name& name, const ClockDomain& clock);

  // Returns the unit's number.
  unsigned enrol(Clocked& unit);
  // Moves the unit's next tick forward from `from`, which may be kNever.
  void bringForward(unsigned unit, Cycle from, Cycle to);

  [[nodiscard]] WakeUps wakeUps() const { return wakeUps_; }

 private:
  SC_HAS_PROCESS(Agenda);

  static constexpr unsigned kWordBits = 64;
  // The edges from origin_ on each have a slot in a wheel. All later ones share one more.
  static constexpr unsigned kSlots = 512;
  static constexpr unsigned kDistant = kSlots;

  // For 64 units, a bit each in every slot.
  using Wheel = std::array<std::uint64_t, kSlots + 1>;

  void runEdge();
  void move(unsigned unit, Cycle from, Cycle to);
  void enter(unsigned unit, Cycle cycle);
  void withdraw(unsigned unit, Cycle cycle);
  void sortDistant();
  [[nodiscard]] Cycle nextEdge() const;

  ClockDomain clock_;
  std::vector<Clocked*> units_;
  std::vector<Wheel> wheels_;
  Cycle origin_ = 0;            // the latest edge that was run
  Cycle notifiedFor_ = kNever;  // no later than any unit's
  Cycle firstDistant_ = kNever;
  WakeUps wakeUps_;
  std::array<std::uint64_t, kSlots / kWordBits> usedSlots_{};
  sc_core::sc_event edge_;
};

}  // namespace warploom
