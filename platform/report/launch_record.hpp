// What one launch leaves behind.
#pragma once

#include <cstdint>
#include <vector>

#include "platform/report/launch_notes.hpp"
#include "tlm/base/counters.hpp"
#include "tlm/base/mode.hpp"
#include "tlm/config/occupancy.hpp"
#include "tlm/isa/launch.hpp"

namespace warploom::report {

struct PartitionTraffic {
  std::uint64_t readBytes = 0;
  std::uint64_t writeBytes = 0;
};

// What the GPU did in a stretch of time.
struct Activity {
  std::uint64_t cycles = 0;  // of the shader clock
  Counters counters;
  std::vector<PartitionTraffic> partitions;
  std::uint64_t cededCycles = 0;  // the share of launches that ran beside this

  // What the counters are a share of. Over all launches, these count no cycle twice.
  [[nodiscard]] std::uint64_t chipCycles() const { return cycles - cededCycles; }

  Activity& operator+=(const Activity& other) {
    cycles += other.cycles;
    cededCycles += other.cededCycles;
    counters += other.counters;
    partitions.resize(other.partitions.size());
    for (std::size_t i = 0; i < partitions.size(); ++i) {
      partitions[i].readBytes += other.partitions[i].readBytes;
      partitions[i].writeBytes += other.partitions[i].writeBytes;
    }
    return *this;
  }
};

// The part of the record that can be copied as bytes.
struct LaunchOutline {
  std::size_t index = 0;  // among the run's launches, in the order of their starts
  isa::Dim3 grid;
  isa::Dim3 block;
  unsigned registersPerThread = 0;
  unsigned sharedBytes = 0;
  unsigned localBytes = 0;

  Mode mode = Mode::Timed;
  std::uint64_t startCycle = 0;
  bool ended = false;  // false if the run stopped first, as on a hang
  isa::Fault fault;

  isa::Dim3 cluster{};
  unsigned smSharedBytes = isa::Launch::kAllSharedBytes;
  std::size_t mostAtOnce = 1;  // launches, itself among them

  // A loan to the L1 is part of it only if that costs blocks.
  [[nodiscard]] BlockDemand demand(const Config& config) const {
    const BlockDemand free{static_cast<unsigned>(block.volume()), registersPerThread, sharedBytes};
    BlockDemand bound = free;
    bound.smSharedBytes = smSharedBytes;
    return occupancyOf(config, bound).blocks < occupancyOf(config, free).blocks ? bound : free;
  }
};

struct LaunchRecord : LaunchOutline {
  LaunchNotes notes;
  Activity activity;
};

}  // namespace warploom::report
