// Memory does not grow with the number of launches and copies.
#include <nlohmann/json.hpp>

#include "tests/support/command.hpp"

namespace warploom::test {
namespace {

// Enough to fill the ring, and so all that is kept of queued work.
constexpr int kWarmUp = 1000;
constexpr int kMore = 5000;
// Queues are fuller at some moments than at others. It comes to 52 bytes a launch, where the
// runtime's note of one has about 100 and its record over 1000.
constexpr long long kSlackBytes = 256LL * 1024;

class LongRuns : public CommandTest {
 protected:
  [[nodiscard]] long long growthOf(const std::string& kind, std::vector<std::string> words) const {
    words.insert(words.begin(), {"run", "--gpu", "fermi", "--set", "spa.tpcs=1"});
    words.insert(words.end(),
                 {WARPLOOM_REPEATS, kind, std::to_string(kWarmUp), std::to_string(kMore)});
    const Outcome outcome = warploom(words);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return std::stoll(outcome.out);
  }
};

TEST_F(LongRuns, KeepNothingOfWorkThatIsDone) {
  for (const char* kind : {"launches", "events", "copies", "queued_copies"}) {
    for (const char* mode : {"timed", "fast"})
      EXPECT_LT(growthOf(kind, {"--mode", mode}), kSlackBytes) << kind << ", " << mode;
  }
}

TEST_F(LongRuns, NeedNoMoreForAReport) {
  EXPECT_LT(growthOf("launches", {"--report", "run.html"}), kSlackBytes);
}

TEST_F(LongRuns, StillNameTheKernelThatFaults) {
  const Outcome outcome = warploom({"run", WARPLOOM_REPEATS, "fault", "0", std::to_string(kMore)});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, testing::HasSubstr("kernel stray"));
}

TEST_F(LongRuns, ListEachLaunchInOrderThoughOneOutlastsTheRest) {
  EXPECT_LT(growthOf("beside", {"--stats", "stats.json"}), kSlackBytes);
  const auto kernels = nlohmann::json::parse(readFile(folder.path() / "stats.json")).at("kernels");
  ASSERT_EQ(kernels.size(), 2 + kWarmUp + kMore);
  EXPECT_EQ(kernels[1].at("name"), "awaitCount");
  for (std::size_t i = 2; i < kernels.size(); ++i) {
    ASSERT_EQ(kernels[i].at("name"), "count") << i;
    ASSERT_EQ(kernels[i].at("counters").at("blocks"), 1) << i;
    ASSERT_GE(kernels[i].at("start_ns"), kernels[i - 1].at("start_ns")) << i;
  }
}

}  // namespace
}  // namespace warploom::test
