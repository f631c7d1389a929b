#pragma once

#include <systemc>
#include <utility>

#include "tlm/base/agenda.hpp"
#include "tlm/base/clock_domain.hpp"

namespace warploom {

// A module that works on the edges of one clock and sleeps through those where nothing can happen.
class Clocked : public sc_core::sc_module {
 public:
  // Asks for a tick on an edge still to come. Only the earliest request is kept.
  void wakeAt(Cycle cycle) {
    if (cycle < scheduled_) agenda_.bringForward(number_, std::exchange(scheduled_, cycle), cycle);
  }
  void wakeOnNextEdge() { wakeAt(clock_.now() + 1); }

  [[nodiscard]] const ClockDomain& clock() const { return clock_; }

 protected:
  Clocked(const sc_core::sc_module_name& name, const ClockDomain& clock);

  // Does one edge's work and returns the first edge on which there may be more: kNever if only an
  // arrival can bring some, and anything up to `now` for the next edge. It must do no harm on an
  // edge that it did not ask for.
  virtual Cycle tick(Cycle now) = 0;

 private:
  friend Agenda;

  void start_of_simulation() override;

  const ClockDomain& clock_;
  Agenda& agenda_;
  unsigned number_;
  Cycle scheduled_ = kNever;
};

}  // namespace warploom
