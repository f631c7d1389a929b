#pragma once

#include <iosfwd>
#include <string>

#include "platform/sweep/plan.hpp"

namespace warploom::sweep {

// A row for each kernel or frame of each point, or one for a point that has none. RFC 4180.
void writeCsv(std::ostream& out, const Plan& plan);

// Whether every such results.csv has a column of this name.
bool isFixedColumn(const std::string& name, bool hasScenes);

}  // namespace warploom::sweep
