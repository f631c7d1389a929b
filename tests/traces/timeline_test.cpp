#include <cmath>
#include <map>
#include <set>

#include "tests/traces/traced_test.hpp"

namespace warploom::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

class TimelineTest : public TracedTest {
 protected:
  Json record(const char* mode) {
    const Outcome outcome = run({"--mode", mode, "--timeline", "t.json", "--stats", "s.json"});
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return readJson("s.json");
  }

  static std::int64_t startOf(const Json& event) {
    return std::llround(event.at("ts").get<double>() * 1000);
  }
  static std::int64_t endOf(const Json& slice) {
    return startOf(slice) + std::llround(slice.at("dur").get<double>() * 1000);
  }

  // Over nanoseconds.
  [[nodiscard]] double integralOf(const std::string& counter) const {
    const std::vector<Json> samples = events("name", counter);
    EXPECT_EQ(samples.back()["args"].front(), 0);
    double sum = 0;
    for (std::size_t i = 0; i + 1 < samples.size(); ++i) {
      sum += samples[i]["args"].front().get<double>() *
             (startOf(samples[i + 1]) - startOf(samples[i]));
    }
    return sum;
  }
};

class TimelineMode : public TimelineTest, public testing::WithParamInterface<const char*> {};
INSTANTIATE_TEST_SUITE_P(, TimelineMode, testing::Values("timed", "fast"),
                         [](const auto& each) { return std::string(each.param); });

TEST_F(TimelineTest, KernelsAreThoseOfTheStatistics) {
  const Json kernels = record("timed")["kernels"];
  const std::vector<Json> slices = events("cat", "kernel");
  ASSERT_EQ(slices.size(), 3);
  for (std::size_t i = 0; i < slices.size(); ++i) {
    EXPECT_EQ(slices[i]["name"], kernels[i]["name"]);
    EXPECT_EQ(slices[i]["args"]["launch"], i + 1);
    EXPECT_EQ(slices[i]["args"]["grid"], kernels[i]["grid"]);
    // The statistics count whole shader cycles, and the timeline whole nanoseconds.
    const double start = kernels[i]["start_ns"];
    EXPECT_NEAR(startOf(slices[i]), start, 1);
    EXPECT_NEAR(endOf(slices[i]), start + kernels[i]["time_ns"].get<double>(), 1);
  }
  EXPECT_EQ(readJson("t.json")["otherData"]["version"], 1);
}

TEST_P(TimelineMode, EachBlockLiesInItsKernelAndAloneInItsSlot) {
  const Json statistics = record(GetParam());
  const std::vector<Json> kernels = events("cat", "kernel");
  std::map<int, std::int64_t> slotFreeAt;
  std::set<Json> distinct;
  const std::vector<Json> blocks = events("cat", "block");
  for (const Json& block : blocks) {
    const Json& kernel = kernels.at(block["args"]["launch"].get<int>() - 1);
    EXPECT_EQ(block["name"], kernel["name"]);
    EXPECT_GE(startOf(block), startOf(kernel));
    EXPECT_LE(endOf(block), endOf(kernel));
    EXPECT_GE(startOf(block), std::exchange(slotFreeAt[block["tid"]], endOf(block)));
    distinct.insert(block["args"]);
  }
  EXPECT_EQ(blocks.size(), statistics["total"]["counters"]["blocks"]);
  EXPECT_EQ(distinct.size(), 24 + 4 + 12);
  EXPECT_LE(slotFreeAt.size(), 2 * 8);
}

TEST_P(TimelineMode, CopiesAddUpToTheStatistics) {
  const Json statistics = record(GetParam());
  std::uint64_t bytes = 0;
  Words programs;  // the runtime uploads code too
  for (const Json& copy : events("cat", "copy")) {
    const std::uint64_t size = copy["args"]["bytes"];
    bytes += size;
    EXPECT_GT(endOf(copy), startOf(copy));
    if (size == 3072 || size == 100) programs.push_back(copy["name"]);
  }
  EXPECT_EQ(bytes, statistics["total"]["counters"]["copied_bytes"]);
  EXPECT_THAT(programs, ElementsAre("host to device", "fill", "device to host"));
}

TEST_F(TimelineTest, CountersIntegrateToTheStatistics) {
  const Json counters = record("timed")["total"]["counters"];
  constexpr double kPercent = 2 * 1.35 / 100;  // of the cycles of two SMs in a nanosecond
  const std::tuple<const char*, const char*, double> rows[] = {
      {"Issue", "cycles_issuing", kPercent},
      {"SPs", "sp_instructions", kPercent / 4},
      {"Occupancy", "resident_warp_cycles", kPercent * 24},
      {"DRAM read", "dram_read_bytes", 1},
      {"DRAM write", "dram_write_bytes", 1},
      {"Link to device", "link_bytes_to_device", 1},
      {"Link to host", "link_bytes_to_host", 1}};
  for (const auto& [track, counter, scale] : rows) {
    const double expected = counters.at(counter);
    EXPECT_GT(expected, 0) << track;
    EXPECT_NEAR(integralOf(track) * scale, expected, expected * 1e-4) << track;
  }
}

TEST_F(TimelineTest, FastModeShowsNoUtilisation) {
  record("fast");
  EXPECT_THAT(events("ph", "C"), IsEmpty());
}

TEST_P(TimelineMode, TracingChangesNoResultEvenOfAHang) {
  for (const char* ending : {"", "hang"}) {
    const Outcome plain = run({"--mode", GetParam(), "--stats", "plain.json"}, {ending});
    const Outcome traced = run(
        {"--mode", GetParam(), "--stats", "traced.json", "--vcd", "w.fst", "--timeline", "t.json"},
        {ending});
    EXPECT_EQ(plain.status, *ending != 0 ? 1 : 0);
    EXPECT_EQ(traced.status, plain.status);
    EXPECT_EQ(traced.out, plain.out);
    Json expected = readJson("plain.json");
    expected["host"] = readJson("traced.json")["host"];
    EXPECT_EQ(readJson("traced.json"), expected);
  }
}

}  // namespace
}  // namespace warploom::test
