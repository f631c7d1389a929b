#pragma once

#include <algorithm>
#include <systemc>
#include <tlm>

#include "tlm/base/chip.hpp"
#include "tlm/base/clocked.hpp"

namespace warploom {

template <class Job>
using EnginePort = sc_core::sc_port<tlm::tlm_blocking_transport_if<Job>>;

// A unit of the core clock that does one job at a time, for a thread that blocks until it is done.
template <class Job>
class Engine : public Clocked, public tlm::tlm_blocking_transport_if<Job> {
 protected:
  Engine(const sc_core::sc_module_name& name, const Chip& gpuChip)
      : Clocked(name, gpuChip.core), chip_(gpuChip) {}

  // Has advance() called from the next edge on, until it calls finish(). Returns in a later delta
  // cycle than that edge's work.
  void runOnEdges(const sc_core::sc_signal_in_if<bool>* abort = nullptr) {
    startAt_ = clock().now() + 1;
    abortAt_ = kNever;
    wakeAt(startAt_);
    if (abort != nullptr) {
      if (!abort->read()) wait(finished_ | abort->posedge_event());
      if (startAt_ == kNever) return;
      abortAt_ = clock().now() + 1;
      wakeAt(abortAt_);
    }
    wait(finished_);
  }

  // As Clocked::tick.
  virtual Cycle advance(Cycle now) = 0;
  Cycle finish() {
    finished_.notify(sc_core::SC_ZERO_TIME);
    return startAt_ = kNever;
  }
  [[nodiscard]] bool isAborted(Cycle now) const { return abortAt_ <= now; }

  [[nodiscard]] const Chip& chip() const { return chip_; }

 private:
  Cycle tick(Cycle now) final {
    if (now < startAt_) return startAt_;
    const Cycle next = advance(now);
    return isAborted(now) ? next : std::min(next, abortAt_);
  }

  const Chip& chip_;
  sc_core::sc_event finished_;
  Cycle startAt_ = kNever;
  Cycle abortAt_ = kNever;
};

}  // namespace warploom
