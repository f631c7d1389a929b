#include "platform/report/summary.hpp"

#include <gmock/gmock.h>

#include <sstream>

#include "platform/report/counter_table.hpp"
#include "platform/report/diagnosis.hpp"
#include "tests/platform/report/sample_run.hpp"

namespace warploom::report {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

// The diagnosis of the sample launch, had its issue slots gone to these causes.
std::string diagnosisWith(const std::vector<std::pair<Counter, double>>& shares) {
  LaunchRecord launch = sampleLaunch("k");
  for (const CounterInfo& cause : issueSlotCauses()) launch.activity.counters[cause.counter] = 0;
  for (const auto& [cause, share] : shares) launch.activity.counters[cause] = share * 2'160'000;
  const RunRecord run = sampleRun({launch});
  return diagnosisOf(profilesOf(run).front(), run.options.config);
}

TEST(Summary, ShowsEachFigureAgainstItsPeak) {
  RunRecord run = sampleRun({sampleLaunch("_Z4copyPf")});
  run.options.config.sm.mulOnSfu = false;
  const std::string text = summaryOf(run);
  for (const char* line : {
           "1 launch, 100 us in kernels, 1.00 ms in all",
           " copy",
           "grid of blocks +8x4 of 16x16",
           "time +100 us",
           R"(GFLOP/s \(peak 345.6\) +34.6 \(10%\))",
           R"(GB/s \(peak 86.4\) +43.2 \(50%\))",
           "DRAM read, written +4.00 MB, 320 kB",
           R"(occupancy allowed \(limit\) +67% \(registers\))",
           "occupancy achieved +50%",
           "coalescing: bytes used +12%",
           "bank conflicts +3.00x the passes",
           "divergent branches +25%",
           "issuing +10.0% #+",
           "awaiting memory +65.0% #+",
           "no block to run +25.0% #+",
       }) {
    EXPECT_THAT(text, ContainsRegex(std::string(line) + "\n"));
  }
  EXPECT_THAT(text, AllOf(Not(HasSubstr("fp64")), Not(HasSubstr("barrier"))));
}

TEST(Summary, PutsKernelsSideBySide) {
  LaunchRecord tight = sampleLaunch("tight");
  tight.localBytes = 24;
  tight.notes.spillBytes = 8;
  tight.notes.emulated = {"fp64", "vote"};
  const std::string text = summaryOf(sampleRun({sampleLaunch("roomy"), tight, tight}));
  EXPECT_THAT(text, ContainsRegex("roomy +tight\nlaunches +1 +2\n"));
  EXPECT_THAT(text, ContainsRegex("time +100 us +200 us\n"));
  EXPECT_THAT(text, ContainsRegex("local memory per thread +- +24 B, 8 B of spills\n"));
  EXPECT_THAT(text, ContainsRegex("emulated +- +fp64, vote\n"));
}

TEST(Summary, FitsInAHundredColumnsAndKeepsLongNamesApart) {
  std::vector<LaunchRecord> launches;
  for (const char last : std::string("ABCDEFG")) {
    launches.push_back(sampleLaunch(std::string(150, 'x') + last));
  }
  const std::string text = summaryOf(sampleRun(launches));
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) EXPECT_LE(line.size(), 100) << line;
  EXPECT_THAT(text, ContainsRegex("xA +x+...x+B +x+...x+C\n"));
  EXPECT_THAT(text, ContainsRegex(R"(x\.\.\.x+G)"));
}

TEST(Summary, InFastModeShowsNothingThatWasNotModelled) {
  const std::string text = summaryOf(sampleRun({sampleLaunch("k")}, Mode::Fast));
  EXPECT_THAT(text, AllOf(HasSubstr("fast mode"), ContainsRegex("warp instructions +108 k\n"),
                          HasSubstr("occupancy allowed"), HasSubstr("divergent branches")));
  for (const char* timed : {" us", "GFLOP", "DRAM", "achieved", "coalescing", "slots", "limited"}) {
    EXPECT_THAT(text, Not(HasSubstr(timed)));
  }
}

TEST(Summary, DrawsNoConclusionFromAFaultedKernel) {
  LaunchRecord launch = sampleLaunch("k");
  launch.fault.kind = isa::FaultKind::Unmapped;
  EXPECT_THAT(summaryOf(sampleRun({launch})),
              AllOf(HasSubstr("1 (1 cut short)"), Not(HasSubstr("limited"))));
}

TEST(Diagnosis, NamesTheLargestCauseAndWhatBearsOnIt) {
  using enum Counter;
  EXPECT_EQ(diagnosisWith({{CyclesMemory, 0.25}, {CyclesLsuBusy, 0.375}, {CyclesIssuing, 0.375}}),
            "k is limited most by memory: 62% of the issue slots wait for it or for the LSU; "
            "DRAM runs at 50% of its peak; poor coalescing moves 8.0 bytes for each one asked for; "
            "one partition carries 3.0 times its share.");
  EXPECT_THAT(diagnosisWith({{CyclesIssuing, 0.3}, {CyclesSpBusy, 0.3}, {CyclesMemory, 0.4}}),
              AllOf(HasSubstr("instruction count: 60%"), HasSubstr("1.33 fp32 operations")));
  EXPECT_THAT(diagnosisWith({{CyclesSharedBusy, 0.8}, {CyclesIssuing, 0.2}}),
              AllOf(HasSubstr("shared memory: 80%"), HasSubstr("by 3.0")));
  EXPECT_THAT(diagnosisWith({{CyclesDependency, 0.75}, {CyclesIdle, 0.25}}),
              AllOf(HasSubstr("latency: 75%"), HasSubstr("12.0 warps"), HasSubstr("of registers")));
  EXPECT_THAT(diagnosisWith({{CyclesIdle, 1}}),
              HasSubstr("32 blocks, and the chip has room for 32"));
}

TEST(Diagnosis, DoesNotBlameAGridThatFillsTheChip) {
  LaunchRecord launch = sampleLaunch("k");
  launch.grid = {96, 1, 1};
  Config config = loadConfig("g80");
  config.clock.coreMhz = config.clock.shaderMhz;
  Activity& activity = launch.activity;
  activity.cycles = 4 * std::uint64_t{config.frontend.launchCycles};
  for (const CounterInfo& cause : issueSlotCauses()) activity.counters[cause.counter] = 0;
  const auto withIdleQuarters = [&](unsigned quarters) {
    activity.counters[Counter::CyclesIdle] = activity.cycles * config.smCount() * quarters / 4;
    RunRecord run = sampleRun({launch});
    run.options.config = config;
    return diagnosisOf(profilesOf(run).front(), config);
  };
  EXPECT_THAT(withIdleQuarters(1),
              testing::EndsWith("run; the fixed cost of a launch is 25% of its time."));
  EXPECT_THAT(withIdleQuarters(3), HasSubstr("run; its blocks end unevenly"));
}

TEST(Diagnosis, KnowsEveryCause) {
  for (const CounterInfo& cause : issueSlotCauses()) {
    EXPECT_THAT(diagnosisWith({{cause.counter, 1}}), HasSubstr(": 100% of")) << cause.name;
  }
}

}  // namespace
}  // namespace warploom::report
