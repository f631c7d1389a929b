#include "platform/report/figures.hpp"

#include <gtest/gtest.h>

#include "platform/report/kernel_profile.hpp"
#include "platform/report/names.hpp"
#include "platform/report/text.hpp"
#include "tests/platform/report/sample_run.hpp"

namespace warploom::report {
namespace {

Peaks g80PeaksWith(const std::vector<std::string>& settings) {
  return peaksOf(loadConfig("g80", settings));
}

TEST(Peaks, AreThePublishedOnes) {
  EXPECT_DOUBLE_EQ(g80PeaksWith({"sm.mul_on_sfu=false"}).fp32Gflops, 345.6);
  EXPECT_DOUBLE_EQ(g80PeaksWith({"sm.mul_on_sfu=true"}).fp32Gflops, 518.4);
  EXPECT_DOUBLE_EQ(g80PeaksWith({}).dramGbPerSecond, 86.4);

  const Peaks gt200 = peaksOf(loadConfig("gt200", std::vector<std::string>{"sm.mul_on_sfu=true"}));
  EXPECT_NEAR(gt200.fp32Gflops, 933.1, 0.05);
  EXPECT_NEAR(gt200.fp64Gflops, 77.8, 0.05);
  EXPECT_NEAR(gt200.dramGbPerSecond, 141.7, 0.05);
}

TEST(Peaks, FollowTheirOwnKeysOnly) {
  const Peaks peaks = g80PeaksWith({"sm.mul_on_sfu=false", "spa.tpcs=4", "clock.memory_mhz=300"});
  EXPECT_DOUBLE_EQ(peaks.fp32Gflops, 345.6 / 2);
  EXPECT_DOUBLE_EQ(peaks.dramGbPerSecond, 86.4 / 3);
}

TEST(Figures, MatchArithmetic) {
  const Config config = loadConfig("g80");
  const Activity activity = sampleLaunch("k").activity;
  const Figures figures = figuresOf(activity, config, Mode::Timed);
  EXPECT_DOUBLE_EQ(figures.timeNs.value(), 100'000);
  EXPECT_DOUBLE_EQ(figures.fp32Gflops.value(), 34.56);
  EXPECT_DOUBLE_EQ(figures.fp64Gflops.value(), 0);
  EXPECT_DOUBLE_EQ(figures.dramGbPerSecond.value(), 43.2);
  EXPECT_DOUBLE_EQ(figures.partitionImbalance.value(), 3);   // half of the traffic on one of six
  EXPECT_DOUBLE_EQ(figures.achievedOccupancy.value(), 0.5);  // 12 of 24 warps while not idle
  EXPECT_DOUBLE_EQ(figures.coalescing.value(), 0.125);
  EXPECT_DOUBLE_EQ(figures.transactionsPerAccess.value(), 16);
  EXPECT_DOUBLE_EQ(figures.bankConflictFactor.value(), 3);
  EXPECT_DOUBLE_EQ(figures.divergentBranches.value(), 0.25);
  EXPECT_DOUBLE_EQ(figures.activeLanes.value(), 0.75);
  EXPECT_DOUBLE_EQ(slotShare(Counter::CyclesMemory, activity, config), 0.65);
}

TEST(Figures, OfNothingAreEmptyRatherThanNotANumber) {
  const Figures figures = figuresOf({}, loadConfig("g80"), Mode::Timed);
  EXPECT_EQ(figures.timeNs, 0);
  for (const Figure& figure : {figures.fp32Gflops, figures.achievedOccupancy, figures.coalescing,
                               figures.bankConflictFactor, figures.activeLanes}) {
    EXPECT_FALSE(figure.has_value());
  }
}

TEST(Profiles, MergeTheLaunchesOfAKernelAndTakeTheShapeOfTheLargest) {
  LaunchRecord small = sampleLaunch("b");
  small.block = {32, 1, 1};
  small.activity = {.cycles = 135'000, .counters = {}, .partitions = {6, PartitionTraffic{}}};
  const RunRecord run = sampleRun({small, sampleLaunch("a"), sampleLaunch("b"), small});

  const std::vector<KernelProfile> profiles = profilesOf(run);
  ASSERT_EQ(profiles.size(), 2);
  EXPECT_EQ(profiles[0].name, "b");
  EXPECT_EQ(profiles[0].launches, 3);
  EXPECT_DOUBLE_EQ(profiles[0].figures.timeNs.value(), 300'000);
  EXPECT_DOUBLE_EQ(profiles[0].figures.dramGbPerSecond.value(), 14.4);
  EXPECT_EQ(profiles[0].allowed.warps, 16);
  EXPECT_EQ(profiles[1].launches, 1);
}

TEST(Names, LoseTheirManglingAndParameters) {
  EXPECT_EQ(readableName("_Z5sgemmiPKfS0_Pf"), "sgemm");
  EXPECT_EQ(readableName("_Z5scaleIfLi4EEvPT_"), "scale<float, 4>");
  EXPECT_EQ(readableName("_ZN3fft4passEPFviE"), "fft::pass");
  EXPECT_EQ(readableName("_ZN12_GLOBAL__N_14fillEPi"), "fill");
  EXPECT_EQ(readableName("f"), "f");
  EXPECT_EQ(readableName("_Zbroken"), "_Zbroken");
}

TEST(Text, KeepsThreeDigitsAcrossTheBoundsOfUnits) {
  EXPECT_EQ(duration(999.4), "999 ns");
  EXPECT_EQ(duration(999.6), "1.00 us");
  EXPECT_EQ(duration(9'996'000), "10.0 ms");
  EXPECT_EQ(duration(5e12), "5000 s");
  EXPECT_EQ(byteCount(123'456), "123 kB");
  EXPECT_EQ(percent(0.0994), "9.9%");
  EXPECT_EQ(percent(0.0996), "10%");
}

TEST(Text, IsCutAndBrokenToAWidth) {
  EXPECT_EQ(shortened("reduce<float, 256>", 11), "redu...256>");
  EXPECT_EQ(shortened("öööööööö", 9), "ö...ö");
  EXPECT_EQ(wrapped("one two three", 7), "one two\n  three\n");
  EXPECT_EQ(wrapped("abcdefghij", 6), "abcdef\n  ghij\n");
}

}  // namespace
}  // namespace warploom::report
