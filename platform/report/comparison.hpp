#pragma once

#include <string>

#include "platform/report/saved_run.hpp"

namespace warploom::report {

// B against A: each kernel's or frame's speed-up, the keys that differ, and the figures and
// counters that moved most.
std::string comparisonOf(const SavedRun& a, const SavedRun& b);

}  // namespace warploom::report
