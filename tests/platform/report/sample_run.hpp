// Runs made up of round numbers, so that what is derived from them can be worked out on paper.
#pragma once

#include <string>
#include <utility>

#include "platform/report/run_record.hpp"
#include "tlm/config/load.hpp"

namespace warploom::report {

// 100 us on a g80: 135,000 cycles of each of its 16 SMs, which makes 2,160,000 issue slots.
inline LaunchRecord sampleLaunch(std::string name) {
  using enum Counter;
  LaunchRecord launch;
  launch.notes.name = std::move(name);
  launch.grid = {8, 4, 1};
  launch.block = {16, 16, 1};
  launch.registersPerThread = 16;  // 4096 for a block, so two fit: 16 of 24 warps
  launch.sharedBytes = 2048;
  launch.startCycle = 2700;
  launch.ended = true;
  launch.activity.cycles = 135'000;
  launch.activity.partitions.assign(6, {400'000, 32'000});
  launch.activity.partitions[2] = {2'000'000, 160'000};

  Counters& c = launch.activity.counters;
  c[WarpInstructions] = 108'000;
  c[ThreadInstructions] = 2'592'000;
  c[Fp32Operations] = 3'456'000;
  c[Branches] = 4000;
  c[DivergentBranches] = 1000;
  c[CyclesIssuing] = 216'000;
  c[CyclesMemory] = 1'404'000;
  c[CyclesIdle] = 540'000;
  c[ResidentWarpCycles] = 19'440'000;
  c[SharedPasses] = 6000;
  c[SharedConflictPasses] = 4000;
  c[GlobalLoads] = 3000;
  c[GlobalStores] = 500;
  c[LocalAccesses] = 500;
  c[LoadTransactions] = 60'000;
  c[StoreTransactions] = 4000;
  c[RequestedBytes] = 512'000;
  c[TransactionBytes] = 4'096'000;
  c[DramReadBytes] = 4'000'000;
  c[DramWriteBytes] = 320'000;
  return launch;
}

inline void addLaunch(RunRecord& run, LaunchRecord launch) {
  launch.index = run.launches.count();
  launch.mode = run.options.mode;
  run.launches.add(launch);
  run.archive.add(launch);
}

inline RunRecord sampleRun(const std::vector<LaunchRecord>& launches, Mode mode = Mode::Timed) {
  RunRecord run;
  run.options.config = loadConfig("g80");
  run.options.mode = mode;
  for (const LaunchRecord& launch : launches) addLaunch(run, launch);
  run.total.cycles = 1'350'000;
  return run;
}

}  // namespace warploom::report
