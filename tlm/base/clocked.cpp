#include "tlm/base/clocked.hpp"

#include <algorithm>
#include <utility>

namespace warploom {

Clocked::Clocked(const sc_core::sc_module_name& name, const ClockDomain& clock)
    : sc_module(name), clock_(clock), wake_("wake") {
  SC_METHOD(onEdge);
  sensitive << wake_;
  dont_initialize();
}

void Clocked::start_of_simulation() {
  if (clock_.wakesEveryCycle()) wakeAt(1);
}

void Clocked::onEdge() {
  const Cycle now = std::exchange(scheduled_, kNever);
  const Cycle next = tick(now);
  wakeAt(clock_.wakesEveryCycle() ? now + 1 : std::max(next, now + 1));
}

}  // namespace warploom
