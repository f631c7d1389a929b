// SystemC's kernel, under a main that is not SystemC's.
#pragma once

#include <functional>
#include <string>

namespace sc_core {
class sc_report;
}

namespace warploom {

// Once, before anything is elaborated. From then on an error is thrown as its sc_report, and
// lesser reports go to `display`: standard output belongs to the user's program, and so does the
// decision to end the process.
void prepareKernel(double quantumMicroseconds,
                   std::function<void(const sc_core::sc_report&)> display);

std::string describe(const sc_core::sc_report& report);

}  // namespace warploom
