// From a study's programs to what runs them.
#pragma once

#include <string>
#include <vector>

#include "platform/sweep/study.hpp"
#include "platform/sweep/sweep_folder.hpp"
#include "platform/sweep/task.hpp"

namespace warploom::sweep {

inline constexpr const char* kRenderer = "lib/warploom-render";

struct PreparedJob {
  Job job;
  std::string digest;  // of all that decides a result, except the chip
};

// One for each program. Each source is compiled once, `workers` at a time, and afresh: only the
// executable tells for certain whether anything that went into it has changed. The study's
// policies must be libraries. A scene's job still lacks what withScene() adds. Throws
// std::runtime_error and Interrupted.
std::vector<PreparedJob> prepareJobs(const Study& study, const SweepFolder& folder,
                                     unsigned workers);

}  // namespace warploom::sweep
