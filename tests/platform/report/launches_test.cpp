// How launches are kept: added up, and in the archive.
#include <gmock/gmock.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "platform/report/statistics.hpp"
#include "tests/platform/report/sample_run.hpp"
#include "tests/support/scratch_folder.hpp"

namespace warploom::report {
namespace {

using testing::HasSubstr;

constexpr std::size_t kMany = 3 * LaunchArchive::kHeldInMemory;

LaunchRecord launchAt(std::size_t index, std::string name) {
  LaunchRecord launch = sampleLaunch(std::move(name));
  launch.index = index;
  return launch;
}

TEST(LaunchTotals, GoByTheOrderOfStartsWhateverThatOfEnds) {
  std::vector launches{launchAt(0, "z"), launchAt(1, "a"), launchAt(2, "z"), launchAt(3, "a"),
                       launchAt(4, "z")};
  launches[1].ended = launches[2].ended = false;
  launches[2].mostAtOnce = 2;
  launches[2].activity.cededCycles = 35'000;
  ++launches[3].activity.counters[Counter::WarpInstructions];
  launches[4].mode = Mode::Fast;
  do {
    LaunchTotals totals;
    for (const LaunchRecord& launch : launches) totals.add(launch);
    EXPECT_EQ(totals.count(), 5);
    EXPECT_EQ(totals.timed(), 4);
    EXPECT_EQ(totals.overlapping(), 1);
    EXPECT_EQ(totals.timedChipCycles(), 505'000);
    EXPECT_EQ(totals.firstCutShort().value().index, 1);
    const std::vector<const KernelTotals*> kernels = totals.kernels(Mode::Timed);
    ASSERT_EQ(kernels.size(), 2);
    EXPECT_EQ(kernels[0]->largest.index, 0);
    EXPECT_EQ(kernels[1]->largest.index, 3);
    EXPECT_EQ(totals.kernels(Mode::Fast).size(), 1);
  } while (std::ranges::next_permutation(launches, {}, &LaunchRecord::index).found);
}

// No two are alike.
LaunchRecord variedLaunch(std::size_t index) {
  LaunchRecord launch = launchAt(index, "kernel" + std::to_string(index % 3));
  launch.notes.spillBytes = 4 * (index % 2);
  if (index % 5 == 0) launch.notes.emulated = {"fp64", "printf"};
  launch.startCycle = index;
  launch.fault = {isa::FaultKind::Unmapped, index, true, 3, 5, {2, 1, 0}, 17};
  launch.mostAtOnce = 2;
  launch.activity.cycles += index;
  launch.activity.cededCycles = index;
  launch.activity.counters[Counter::RopCacheMisses] = index;
  launch.activity.partitions.back().writeBytes = index;
  return launch;
}

// By way of a run of this one launch, held in memory.
std::string textOf(const LaunchRecord& launch) {
  std::ostringstream text;
  writeStatistics(text, sampleRun({launch}));
  return text.str();
}

class Archive : public testing::Test {
 protected:
  Archive() {
    setenv("TMPDIR", folder.path().c_str(), 1);
    testing::internal::CaptureStderr();
  }
  ~Archive() override { setenv("TMPDIR", folder.path().parent_path().c_str(), 1); }

  // The last first.
  void addAll() {
    for (std::size_t index = kMany; index-- > 0;) archive.add(variedLaunch(index));
  }

  // Returns what went to standard error.
  [[nodiscard]] std::string expectAllInOrder() const {
    std::size_t next = 0;
    archive.forEach([&](const LaunchRecord& launch) {
      const LaunchRecord expected = variedLaunch(next++);
      EXPECT_EQ(launch.index, expected.index);
      EXPECT_EQ(launch.activity.counters, expected.activity.counters);
      if (launch.index % 17 == 0) {
        EXPECT_EQ(textOf(launch), textOf(expected));
      }
    });
    EXPECT_EQ(next, kMany);
    return testing::internal::GetCapturedStderr();
  }

  test::ScratchFolder folder;
  LaunchArchive archive;
};

TEST_F(Archive, GivesBackEachLaunchInOrderAndLeavesNoFile) {
  addAll();
  EXPECT_TRUE(is_empty(folder.path()));
  EXPECT_EQ(expectAllInOrder(), "");
}

TEST_F(Archive, WarnsOnceAndLosesNothingIfItsFileCannotBeMade) {
  const std::string absent = folder.path() / "absent";
  setenv("TMPDIR", absent.c_str(), 1);
  addAll();
  EXPECT_EQ(expectAllInOrder(),
            "warploom: warning: cannot make a temporary file in " + absent +
                ": No such file or directory; the statistics wait in memory instead\n");
}

TEST_F(Archive, LosesNothingIfItsFileFillsUp) {
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit tight{50'000, usual.rlim_max};
  ASSERT_EQ(setrlimit(RLIMIT_FSIZE, &tight), 0);
  for (std::size_t index = 0; index < kMany; ++index) archive.add(variedLaunch(index));
  setrlimit(RLIMIT_FSIZE, &usual);
  EXPECT_THAT(expectAllInOrder(),
              HasSubstr("cannot write a temporary file in " + folder.path().string()));
}

TEST_F(Archive, IsSafeFromAForkedChild) {
  addAll();
  const pid_t child = fork();
  ASSERT_GE(child, 0);
  if (child == 0) {
    archive.add(launchAt(kMany - 1, "kernel0"));
    _exit(0);
  }
  waitpid(child, nullptr, 0);
  EXPECT_EQ(expectAllInOrder(), "");
}

}  // namespace
}  // namespace warploom::report
