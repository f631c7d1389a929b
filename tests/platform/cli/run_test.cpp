// `warploom run` all the way to the model and back, with sample.cu.
#include <nlohmann/json.hpp>

#include "tests/support/command.hpp"

namespace warploom::test {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

class Running : public CommandTest {
 protected:
  json statisticsOf(std::vector<std::string> options, const std::string& request = "") {
    options.insert(options.begin(), {"run", "--stats", "my stats.json"});
    options.insert(options.end(), {WARPLOOM_SAMPLE, request});
    outcome = warploom(options);
    return json::parse(readFile(folder.path() / "my stats.json"));
  }

  Outcome outcome;
};

std::uint64_t sumOver(const json& list, const char* field) {
  std::uint64_t sum = 0;
  for (const json& entry : list) sum += entry.at(field).get<std::uint64_t>();
  return sum;
}

TEST_F(Running, ASourceKeepsItsOutputAndStatusAndGetsASummary) {
  folder.write("my dir/my prog.cu", readFile(WARPLOOM_SOURCE_DIR "/tests/platform/cli/sample.cu"));
  outcome = warploom({"run", "my dir/my prog.cu", "fail", "--mode", "two words"});
  EXPECT_EQ(outcome.status, 7);
  EXPECT_EQ(outcome.out, "fail\n--mode\ntwo words\n");
  EXPECT_THAT(outcome.err, AllOf(StartsWith("\nwarploom: "), Not(HasSubstr("never reached")),
                                 ContainsRegex("scale<float> +gather\nlaunches +2 +1\n"),
                                 HasSubstr("gather is limited most by")));
}

TEST_F(Running, AnExecutableOnItsOwnGetsATimedG80) {
  outcome = execute({WARPLOOM_SAMPLE});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("16 SMs at 1350 MHz"), HasSubstr("issue slots")));
}

TEST_F(Running, EachLaunchGetsItsOwnCounts) {
  const json kernels = statisticsOf({}, "wander").at("kernels");
  ASSERT_EQ(kernels.size(), 3);
  for (const auto& [launch, blocks] : {std::pair{0, 20}, {2, 10}}) {
    const json& scale = kernels.at(launch);
    EXPECT_EQ(scale.at("name"), "scale<float>");
    EXPECT_EQ(scale.at("grid"), json({blocks, 1, 1}));
    EXPECT_EQ(scale.at("counters").at("blocks"), blocks);
    EXPECT_EQ(scale.at("counters").at("fp32_operations"), blocks * 64 * 2);
    EXPECT_EQ(scale.at("coalescing_efficiency"), 1);
    EXPECT_EQ(scale.at("transactions_per_access"), 2);
    EXPECT_EQ(sumOver(scale.at("partitions"), "write_bytes"), blocks * 64 * 4);
  }
  // Its loads have a stride of two words, so each moves 32 bytes for 4; its stores coalesce.
  const json& gather = kernels.at(1);
  EXPECT_EQ(gather.at("name"), "gather");
  EXPECT_DOUBLE_EQ(gather.at("coalescing_efficiency"), (4.0 + 4) / (32 + 4));
  EXPECT_GT(gather.at("bank_conflict_factor"), 1);
  EXPECT_GE(gather.at("shared_bytes"), 4 * 64 * 4);
}

TEST_F(Running, TheCausesAddUpToTheCyclesOfAllSms) {
  const json run = statisticsOf({"--gpu", "gt200", "--set", "spa.tpcs=5"});
  EXPECT_EQ(run.at("config").at("spa").at("tpcs"), 5);
  json activities = run.at("kernels");
  activities.push_back(run.at("total"));
  for (const json& activity : activities) {
    std::uint64_t slots = 0;
    for (const auto& counter : activity.at("counters").items()) {
      if (counter.key().starts_with("cycles_")) slots += counter.value().get<std::uint64_t>();
    }
    const std::uint64_t cycles = activity.at("cycles");
    EXPECT_GT(cycles, 0);
    EXPECT_EQ(slots, cycles * 15);
    EXPECT_DOUBLE_EQ(activity.at("time_ns"), cycles / 1.296);
  }
}

TEST_F(Running, TwoRunsDifferOnlyUnderHost) {
  json first = statisticsOf({});
  json second = statisticsOf({});
  EXPECT_GT(first.at("host").at("peak_memory_bytes"), 1 << 20);
  first.erase("host");
  second.erase("host");
  EXPECT_EQ(json::diff(first, second), json::array());
}

TEST_F(Running, FastModeCountsTheSameWorkAndNoTime) {
  const json timed = statisticsOf({}).at("kernels").at(1);
  const json fast = statisticsOf({"--mode", "fast"}).at("kernels").at(1);
  EXPECT_TRUE(fast.at("time_ns").is_null());
  EXPECT_GT(fast.at("warp_instructions"), 0);
  for (const auto& counter : fast.at("counters").items()) {
    EXPECT_EQ(counter.value(), timed.at("counters").at(counter.key())) << counter.key();
  }
}

TEST_F(Running, AFaultIsRecordedAndFailsAProgramThatIgnoresIt) {
  const json kernel = statisticsOf({}, "stray").at("kernels").at(0);
  EXPECT_GT(outcome.status, 0);
  EXPECT_EQ(kernel.at("completed"), false);
  EXPECT_EQ(kernel.at("fault").at("kind"), "unmapped");
  EXPECT_THAT(outcome.err, HasSubstr("cut short"));
}

TEST_F(Running, WhatTheChipLacksIsMarkedOrUnderStrictRefused) {
  EXPECT_EQ(statisticsOf({}, "doubles").at("kernels").at(0).at("emulated").size(), 1);
  EXPECT_EQ(statisticsOf({"--gpu", "gt200"}, "doubles").at("kernels").at(0).at("emulated").size(),
            0);
  for (const json& kernel : json(statisticsOf({"--strict"}, "doubles").at("kernels"))) {
    EXPECT_NE(kernel.at("name"), "scale<double>");
  }
  EXPECT_THAT(outcome.err, HasSubstr("strict"));
}

// The program sleeps for as long as progress stays quiet, so a slow machine changes nothing.
TEST_F(Running, ALongRunShowsProgressOnlyOnATerminal) {
  const std::vector<std::string> command{WARPLOOM_COMMAND, "run", WARPLOOM_SAMPLE, "linger"};
  EXPECT_THAT(execute(command, ErrorStream::Terminal).err,
              AllOf(HasSubstr("\rwarploom: launch 1, scale<float>: 0 of 20 blocks"),
                    ContainsRegex("\r +\r\r\nwarploom: ")));
  EXPECT_THAT(execute(command, ErrorStream::Pipe).err,
              AllOf(HasSubstr("issue slots"), Not(HasSubstr("\r"))));
}

}  // namespace
}  // namespace warploom::test
