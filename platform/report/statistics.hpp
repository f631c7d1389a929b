#pragma once

#include <iosfwd>

#include "platform/report/run_record.hpp"

namespace warploom::report {

// The run as JSON, in the format of docs/statistics.md.
void writeStatistics(std::ostream& out, const RunRecord& run);

}  // namespace warploom::report
