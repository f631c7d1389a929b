#pragma once

#include <string>

#include "platform/report/kernel_profile.hpp"

namespace warploom::report {

// A sentence or two on a timed kernel: the cause that took most issue slots, and the figures that
// bear on it.
std::string diagnosisOf(const KernelProfile& kernel, const Config& config);

}  // namespace warploom::report
