#pragma once

#include <algorithm>
#include <cstdint>
#include <random>

#include "tlm/base/cycle.hpp"
#include "tlm/config/config.hpp"

namespace warploom {

// One channel's share of host.dram_gb_per_s: the misses and evictions of a CPU's last cache. They
// fall due evenly, in runs of consecutive lines at random places. Cycles are the memory clock's.
class CpuTraffic {
 public:
  static constexpr unsigned kLineBytes = 64;

  struct Request {
    std::uint64_t address;  // local to the partition
    bool isWrite;
  };

  CpuTraffic(const Config& config, unsigned partition);

  // The GPU has work from this cycle on, or has none.
  void start(Cycle from);
  void stop(Cycle from) { stopAt_ = std::min(stopAt_, from); }
  // A hung GPU has work too, and is found by events running out. So the traffic pauses once the
  // GPU has left the channel alone for long.
  void noteGpuAccess(Cycle now);

  [[nodiscard]] Cycle nextDueAt() const {
    return dueAt_ < std::min(stopAt_, pauseAt_) ? dueAt_ : kNever;
  }
  // Call it on every cycle that nextDueAt() names. What finds the backlog full is dropped.
  void advance(Cycle now);
  [[nodiscard]] bool hasRequest() const { return backlog_ > 0; }
  Request take();

 private:
  std::uint64_t lines_;
  std::uint64_t interval_;  // in fractions of a cycle
  Cycle patience_;
  Cycle dueAt_ = 0;
  std::uint64_t fraction_ = 0;
  Cycle stopAt_ = 0;
  Cycle pauseAt_ = 0;
  unsigned backlog_ = 0;

  std::mt19937 random_;
  std::uint64_t line_ = 0;
  unsigned restOfRun_ = 0;
  bool runWrites_ = false;
};

}  // namespace warploom
