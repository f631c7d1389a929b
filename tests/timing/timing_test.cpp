// The whole GPU, running CUDA programs, against the chips' peaks, rules and arithmetic.
#include <map>
#include <nlohmann/json.hpp>

#include "tests/support/command.hpp"

namespace warploom::test {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::ElementsAre;
using testing::Ge;
using testing::Gt;
using testing::Le;
using testing::Lt;

class Timing : public CommandTest {
 protected:
  json kernelsOf(const std::string& experiment, std::vector<std::string> options = {}) {
    options.insert(options.begin(), {"run", "--stats", "stats.json"});
    options.insert(options.end(), {WARPLOOM_PROGRAMS "/experiments", experiment});
    const Outcome outcome = warploom(options);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return json::parse(readFile(folder.path() / "stats.json")).at("kernels");
  }

  double nanoseconds(const std::string& experiment, const std::vector<std::string>& options = {}) {
    return kernelsOf(experiment, options).at(0).at("time_ns");
  }

  // How much longer the experiment takes with this setting.
  double slowdown(const std::string& experiment, const std::string& setting) {
    if (!baselines_.contains(experiment)) baselines_[experiment] = nanoseconds(experiment);
    return nanoseconds(experiment, {"--set", setting}) / baselines_[experiment];
  }

 private:
  std::map<std::string, double> baselines_;
};

// Each kernel's time over the first's.
void expectRatios(const json& kernels, const std::vector<double>& ratios) {
  ASSERT_EQ(kernels.size(), ratios.size());
  for (std::size_t i = 0; i < ratios.size(); ++i) {
    const double ratio =
        kernels[i].at("time_ns").get<double>() / kernels[0].at("time_ns").get<double>();
    EXPECT_NEAR(ratio, ratios[i], 0.05 * ratios[i]) << "launch " << i;
  }
}

// Of each kernel, for one of its two accesses by one warp.
std::vector<double> perWarpAccess(const json& kernels, const char* counter, double accesses) {
  std::vector<double> values;
  for (const json& kernel : kernels)
    values.push_back(kernel.at("counters").at(counter).get<double>() / (64 * accesses));
  return values;
}

TEST_F(Timing, AMadLoopNearsThePeakAndNeverPassesIt) {
  const double flops = 48.0 * 256 * 64 * 128 * 2;
  EXPECT_THAT(flops / nanoseconds("mad"), AllOf(Ge(0.95 * 345.6), Le(345.6)));
  for (const std::string setting : {"sm.scheduler=greedy_then_oldest", "sm.mul_on_sfu=true"}) {
    EXPECT_LE(flops / nanoseconds("mad", {"--set", setting}), 345.6) << setting;
  }
}

TEST_F(Timing, MultipliesOnTheSfusPassTheMadPeak) {
  const double flops = 32.0 * 256 * 16 * 128 * 3;
  EXPECT_THAT(flops / nanoseconds("mad_mul", {"--set", "sm.mul_on_sfu=true"}),
              AllOf(Gt(345.6), Lt(518.4)));
  EXPECT_LE(flops / nanoseconds("mad_mul"), 345.6 * 3 / 4);
}

TEST_F(Timing, ACoalescedCopyGetsMostOfTheBandwidth) {
  const double bytes = 2.0 * 4 * (1 << 20);
  EXPECT_THAT(bytes / nanoseconds("copy"), AllOf(Ge(0.7 * 86.4), Le(0.9 * 86.4)));
  EXPECT_THAT(bytes / nanoseconds("copy", {"--gpu", "gt200"}),
              AllOf(Ge(0.7 * 141.7), Le(0.9 * 141.7)));
}

// Offsets of 0, 1, 8 and 16 words, then strides of 2 and 32.
TEST_F(Timing, TransactionsFollowTheG80Rule) {
  const json kernels = kernelsOf("patterns");
  EXPECT_THAT(perWarpAccess(kernels, "load_transactions", 1), ElementsAre(2, 32, 32, 2, 32, 32));
  EXPECT_THAT(perWarpAccess(kernels, "store_transactions", 1), ElementsAre(2, 32, 32, 2, 32, 32));
  EXPECT_THAT(perWarpAccess(kernels, "transaction_bytes", 2),
              ElementsAre(128, 1024, 1024, 128, 1024, 1024));
}

TEST_F(Timing, TransactionsFollowTheGt200Rule) {
  const json kernels = kernelsOf("patterns", {"--gpu", "gt200"});
  EXPECT_THAT(perWarpAccess(kernels, "load_transactions", 1), ElementsAre(2, 3, 3, 2, 2, 32));
  EXPECT_THAT(perWarpAccess(kernels, "store_transactions", 1), ElementsAre(2, 3, 3, 2, 2, 32));
  EXPECT_THAT(perWarpAccess(kernels, "transaction_bytes", 2),
              ElementsAre(128, 128 + 64 + 32, 128 + 32 + 32, 128, 256, 1024));
}

TEST_F(Timing, ABankConflictCostsItsDegree) {
  expectRatios(kernelsOf("conflicts"), {1, 2, 4, 16, 1});
}

TEST_F(Timing, DivergenceCostsThePathsTaken) {
  expectRatios(kernelsOf("divergence"), {1, 2, 4, 32});
}

// A dependent MAD issues every 24 cycles and takes 4, so it needs six warps to fill the SPs.
TEST_F(Timing, LowOccupancyExposesLatency) {
  const json kernels = kernelsOf("occupancy");
  std::vector<unsigned> blocks;
  for (const json& kernel : kernels) blocks.push_back(kernel.at("blocks_per_sm"));
  EXPECT_THAT(blocks, ElementsAre(8, 6, 3, 2, 1));
  expectRatios(kernels, {1, 1, 2, 3, 6});
}

TEST_F(Timing, AChipWithFp16DoesTwoHalvesInTheTimeOfOneFloat) {
  expectRatios(kernelsOf("halves", {"--set", "features.fp16=true"}), {1, 1});
  const json expanded = kernelsOf("halves");
  EXPECT_GT(expanded[1].at("time_ns"), 10 * expanded[0].at("time_ns").get<double>());
}

TEST_F(Timing, OnlyTheShaderClockPacesArithmetic) {
  EXPECT_NEAR(slowdown("mad", "clock.shader_mhz=675"), 2, 0.03);
  EXPECT_NEAR(slowdown("mad", "clock.memory_mhz=450"), 1, 0.01);
  EXPECT_NEAR(slowdown("mad", "clock.core_mhz=287.5"), 1, 0.03);
  EXPECT_NEAR(slowdown("mad", "clock.link_mhz=125"), 1, 0.001);
}

TEST_F(Timing, TheMemoryClockPacesACopy) {
  EXPECT_NEAR(slowdown("copy", "clock.memory_mhz=450"), 2, 0.1);
  EXPECT_NEAR(slowdown("copy", "clock.shader_mhz=2700"), 1, 0.05);
  EXPECT_NEAR(slowdown("copy", "clock.link_mhz=125"), 1, 0.01);
}

TEST_F(Timing, AClockChangesNoCountOfWork) {
  const json reference = kernelsOf("patterns");
  for (const std::string setting :
       {"clock.core_mhz=287.5", "clock.shader_mhz=675", "clock.memory_mhz=450"}) {
    const json kernels = kernelsOf("patterns", {"--set", setting});
    for (const char* counter : {"warp_instructions", "load_transactions", "transaction_bytes"}) {
      EXPECT_EQ(perWarpAccess(kernels, counter, 1), perWarpAccess(reference, counter, 1))
          << setting;
    }
    EXPECT_GT(kernels[1].at("time_ns"), reference[1].at("time_ns")) << setting;
  }
}

}  // namespace
}  // namespace warploom::test
