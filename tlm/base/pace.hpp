#pragma once

#include <algorithm>

#include "tlm/base/cycle.hpp"

namespace warploom {

// Hands out a stage's units of work, of which several fit in a cycle.
class Pace {
 public:
  explicit Pace(unsigned perCycle = 1) : perCycle_(perCycle) {}

  [[nodiscard]] Cycle freeAt() const { return freeAt_; }
  [[nodiscard]] Cycle busyCycles() const { return divideRoundingUp(used_, perCycle_); }

  // Returns the cycle of the last one.
  Cycle take(std::uint64_t units, Cycle now) {
    used_ += units;
    taken_ = std::max(taken_, now * perCycle_) + units;
    freeAt_ = taken_ / perCycle_;
    return (taken_ - 1) / perCycle_;
  }

 private:
  std::uint64_t perCycle_;
  std::uint64_t taken_ = 0;
  std::uint64_t used_ = 0;
  Cycle freeAt_ = 0;
};

}  // namespace warploom
