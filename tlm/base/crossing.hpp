#pragma once

#include "tlm/base/chip.hpp"
#include "tlm/base/inbox.hpp"

namespace warploom {

// The way into a unit for what comes from another clock domain.
inline LinkShape crossing(const Chip& chip, unsigned buffer = 2) {
  return LinkShape::pipeline(1 + chip.config.clock.synchroniserCycles, buffer);
}

// From a partition into its DRAM's clock. The sender's clock may be the faster, and a freed place
// takes a cycle of each to be filled.
inline LinkShape crossingToDram(const Chip& chip) {
  return crossing(chip, 4);
}

}  // namespace warploom
