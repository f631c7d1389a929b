#pragma once

#include "platform/sweep/task.hpp"

namespace warploom::sweep {

// Runs one point under `warploom run` or `render`, and leaves its folder, whatever the outcome. It
// is for a process that does nothing else. Throws Interrupted, and std::exception if it cannot
// write.
void runTask(const Task& task);

}  // namespace warploom::sweep
