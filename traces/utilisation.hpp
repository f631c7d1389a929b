#pragma once

#include <array>

#include "tlm/gpu.hpp"

namespace warploom {

struct Reading {
  const char* name;
  const char* unit;
  double value;
};
using Utilisation = std::array<Reading, 7>;

// Averages over the whole GPU, between two moments that are `nanoseconds` apart, in timed mode.
Utilisation utilisationBetween(const GpuCounters& before, const GpuCounters& after,
                               double nanoseconds, const Config& config);

}  // namespace warploom
