#pragma once

#include <iosfwd>
#include <optional>
#include <string>
#include <vector>

#include "platform/report/saved_run.hpp"

namespace warploom::pages {

struct SweepAxis {
  std::string name;                 // a key, or "gpu"
  std::vector<std::string> values;  // in the user's order
  bool isCumulative = false;        // each value keeps the changes of those before it
  bool isAlone = false;             // varied only while the other such axes have their first values
  bool isOfScene = false;           // it changes the work, not the chip
};

// One program on one chip.
struct SweepPoint {
  std::size_t program = 0;
  std::vector<std::size_t> values;  // for each axis, an index into its values
  std::string status;               // "ok", "invalid", "failed", "timeout" or "pending"
  std::string message;              // why it is not ok
  std::string folder;               // relative to the page
  std::optional<report::SavedRun> run;
};

struct SweepResults {
  std::string title;
  std::vector<std::string> programs;
  std::vector<SweepAxis> axes;
  std::vector<SweepPoint> points;
};

void writeSweepPage(std::ostream& out, const SweepResults& results);

}  // namespace warploom::pages
