#include "platform/simulation/kernel.hpp"

#include <systemc>
#include <tlm>
#include <utility>

// The SystemC library wants this symbol even under a foreign main, which never calls it. That is
// also why no banner appears: SystemC's own main prints it.
extern "C" [[gnu::weak, gnu::visibility("default")]] int sc_main(int /*argc*/, char** /*argv*/) {
  return 1;
}

namespace warploom {
namespace {

// Never destroyed, since the simulation may run in an exit handler.
std::function<void(const sc_core::sc_report&)>& displayer() {
  static auto& display = *new std::function<void(const sc_core::sc_report&)>;
  return display;
}

void handleReport(const sc_core::sc_report& report, const sc_core::sc_actions& actions) {
  // NOLINTNEXTLINE(bugprone-exception-copy-constructor-throws): the type that SystemC expects
  if ((actions & (sc_core::SC_THROW | sc_core::SC_ABORT)) != 0) throw report;
  if ((actions & sc_core::SC_DISPLAY) != 0) displayer()(report);
}

}  // namespace

void prepareKernel(double quantumMicroseconds,
                   std::function<void(const sc_core::sc_report&)> display) {
  displayer() = std::move(display);
  sc_core::sc_report_handler::set_handler(handleReport);
  sc_core::sc_set_time_resolution(1, sc_core::SC_PS);
  tlm::tlm_global_quantum::instance().set(sc_core::sc_time(quantumMicroseconds, sc_core::SC_US));
}

std::string describe(const sc_core::sc_report& report) {
  return std::string(report.get_msg_type()) + ": " + report.get_msg();
}

}  // namespace warploom
