#include "tlm/base/clocked.hpp"

namespace warploom {

Clocked::Clocked(const sc_core::sc_module_name& name, const ClockDomain& clock)
    : sc_module(name), clock_(clock), agenda_(clock.agenda()), number_(agenda_.enrol(*this)) {}

void Clocked::start_of_simulation() {
  if (clock_.wakesEveryCycle()) wakeAt(1);
}

}  // namespace warploom
