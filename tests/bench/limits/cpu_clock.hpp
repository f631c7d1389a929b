#pragma once

#include <ctime>

namespace warploom::bench {

// User and system time, as in every other figure of the benchmark.
inline double cpuSeconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return now.tv_sec + now.tv_nsec * 1e-9;
}

}  // namespace warploom::bench
