// A sweep's points, and what is known of each.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "platform/report/saved_run.hpp"
#include "platform/sweep/grid.hpp"
#include "platform/sweep/task.hpp"

namespace warploom::sweep {

// One program on one chip.
struct Point {
  std::size_t program = 0;
  std::size_t chip = 0;
  std::string identity;  // the name of its folder; empty if the chip is invalid
  Outcome outcome{"pending"};
  std::optional<report::SavedRun> run{};  // if it is ok

  [[nodiscard]] bool isPending() const { return outcome.status == "pending"; }
  // From the sweep's folder; empty if it has none.
  [[nodiscard]] std::string folder() const {
    return identity.empty() || isPending() ? "" : "runs/" + identity;
  }
};

struct Plan {
  std::string title;
  std::vector<std::string> programs;
  Grid grid;
  std::vector<Point> points;  // by program, then by chip
  bool hasScenes = false;
};

}  // namespace warploom::sweep
