// Concurrent kernels, shared memory's division, clusters, instances and large memories.
#include "tests/platform/cuda/runtime_test.hpp"

namespace warploom::test {
namespace {

using nlohmann::json;
using testing::ElementsAre;
using testing::HasSubstr;

Words chip(const std::string& name, const Words& settings, Words options = {}) {
  options.insert(options.end(), {"--gpu", name});
  for (const std::string& setting : settings) options.insert(options.end(), {"--set", setting});
  return options;
}

class LaterChips : public RuntimeTest {
 protected:
  [[nodiscard]] json read(const std::string& file = "stats.json") const {
    return json::parse(readFile(folder.path() / file));
  }
  [[nodiscard]] std::vector<json> column(const std::string& pointer) const {
    std::vector<json> values;
    for (const json& kernel : kernels()) values.push_back(kernel.at(json::json_pointer(pointer)));
    return values;
  }
};

TEST_F(LaterChips, StreamsRunAtOnceInBothModesWithOrWithoutOverlappingCopies) {
  for (const char* scenario : {"aKernelWaitsForAnotherStream", "aStreamEndsWhileAnEarlierOneRuns",
                               "kernelsOfTwoShapesShareAnSm", "overlappingWorkKeepsItsOrder"}) {
    SCOPED_TRACE(scenario);
    run(scenario, chip("fermi", {"spa.tpcs=1"}, {"--check"}), 0);
    run(scenario, chip("gt200", {"frontend.kernels=2"}, {"--mode", "fast"}), 0);
    run(scenario, chip("g80", {"frontend.kernels=2"}), 0);
  }
}

TEST_F(LaterChips, AWaitForAKernelThatCannotStartIsExplained) {
  const Outcome outcome =
      run("aKernelWaitsForAnotherStream", chip("fermi", {"frontend.kernels=1"}), 1);
  EXPECT_THAT(outcome.err, HasSubstr("waitForFlag: a spin"));
  EXPECT_THAT(
      outcome.err,
      HasSubstr(
          "raiseFlag, of another stream, cannot start until one ends: frontend.kernels is 1"));
}

TEST_F(LaterChips, AFaultIsThatOfItsOwnKernel) {
  for (const char* mode : {"timed", "fast"}) {
    const Outcome outcome =
        run("aKernelFaultsBesideAnother", chip("fermi", {"spa.tpcs=1"}, {"--mode", mode}), 1);
    EXPECT_THAT(outcome.err, testing::ContainsRegex("device fault in kernel [^ ]*strayStore"));
    EXPECT_EQ(kernels()[0].at("fault"), nullptr);
    EXPECT_EQ(kernels()[1].at("fault").at("kind"), "unmapped");
  }
}

TEST_F(LaterChips, PrioritiesOrderTheBlocks) {
  run("anUrgentKernelOvertakes", chip("fermi", {"spa.tpcs=1", "sm.blocks=1"}), 0);
}

TEST_F(LaterChips, LaunchesThatOverlapHaveTheirOwnWorkAndCountNothingTwice) {
  const std::string scenario = "overlappingWorkKeepsItsOrder";
  run(scenario, chip("fermi", {"spa.tpcs=2", "frontend.kernels=1"}), 0);
  const std::vector<json> instructions = column("/thread_instructions");
  const std::vector<json> blocks = column("/counters/blocks");
  EXPECT_THAT(column("/overlap"), testing::Each(nullptr));

  const Words files{"--timeline", "timeline.json", "--report",     "report.html",
                    "--vcd",      "run.vcd",       "--vcd-module", "*distributor*"};
  const Outcome outcome = run(scenario, chip("fermi", {"spa.tpcs=2"}, files), 0);
  EXPECT_THAT(outcome.err, HasSubstr("launches ran beside others"));
  EXPECT_THAT(column("/thread_instructions"), testing::UnorderedElementsAreArray(instructions));
  EXPECT_THAT(column("/counters/blocks"), testing::UnorderedElementsAreArray(blocks));
  EXPECT_EQ(kernels()[0].at("overlap").at("most_at_once"), 3);
  EXPECT_EQ(kernels().back().at("overlap"), nullptr);
  const json total = read().at("total");
  for (const char* counter : {"warp_instructions", "cycles_issuing", "store_transactions"}) {
    std::uint64_t sum = 0;
    for (const json& count : column(std::string("/counters/") + counter))
      sum += count.get<std::uint64_t>();
    EXPECT_EQ(sum, total.at("counters").at(counter)) << counter;
  }

  std::set<int> tracks;
  const json events = read("timeline.json").at("traceEvents");
  for (const json& event : events) {
    if (event.value("cat", "") == "kernel") tracks.insert(event.at("tid").get<int>());
  }
  EXPECT_EQ(tracks.size(), 3);

  const json asleep = kernels();
  run(scenario, chip("fermi", {"spa.tpcs=2", "simulation.wake_every_cycle=true"}), 0);
  EXPECT_EQ(json::diff(asleep, kernels()), json::array());
}

TEST_F(LaterChips, PreferencesDivideSharedMemory) {
  run("fermiLendsToItsL1WhenAsked", chip("fermi", {}), 0);
  EXPECT_THAT(column("/sm_shared_bytes"), ElementsAre(49152, 16384, 49152, 49152, 16384));
  EXPECT_THAT(column("/blocks_per_sm"), ElementsAre(6, 2, 2, 6, 2));
}

TEST_F(LaterChips, HopperHasItsMemoriesAtLittleCostToTheHost) {
  const Outcome outcome = run("hopperTellsOfItselfAndHasRoom", chip("h100", {}), 0);
  EXPECT_THAT(outcome.err, HasSubstr("limits.shared_bytes is 49152; ask for more"));
  EXPECT_LT(read().at("host").at("peak_memory_bytes"), 1U << 30);
}

TEST_F(LaterChips, ClustersStartTogetherWithinAGpc) {
  const Words settings{"features.clusters=true", "spa.tpcs=10", "spa.gpcs=3", "sm.blocks=1"};
  for (const char* mode : {"timed", "fast"}) {
    const Outcome outcome =
        run("clustersStartTogetherWithinAGpc", chip("fermi", settings, {"--mode", mode}), 0);
    EXPECT_THAT(outcome.err, HasSubstr("limits.cluster_blocks is 8"));
    EXPECT_THAT(column("/cluster"), ElementsAre(json{2, 2, 1}, json{3, 1, 1}));
  }
}

TEST_F(LaterChips, InstancesAreSeparateDevices) {
  const Outcome outcome = run("instancesAreSeparateDevices",
                              chip("a100", {"mig.instances=3+2+2"}, {"--timeline", "t.json"}), 1);
  EXPECT_THAT(outcome.err, HasSubstr("on device 2, device fault"));
  EXPECT_THAT(outcome.err, HasSubstr("device 1, Warploom A100 MIG 2g.10gb (28 SMs"));
  EXPECT_THAT(column("/device"), ElementsAre(0, 0, 1, 2, 2, 2));
  EXPECT_EQ(read().at("devices").size(), 3);
  EXPECT_EQ(read().at("total").at("counters").at("blocks"), 6);
  EXPECT_THAT(readFile(folder.path() / "t.device2.json"), HasSubstr("faulted"));
  EXPECT_THAT(readFile(folder.path() / "t.json"), testing::Not(HasSubstr("faulted")));
}

TEST_F(LaterChips, AnArrayStaysWithItsInstance) {
  EXPECT_THAT(run("anArrayStaysWithItsInstance", chip("g80", {"mig.instances=1+1"}), 0).err,
              HasSubstr("the array is device 0's, and this is for device 1"));
}

TEST_F(LaterChips, AnInstancesLoadLeavesAnothersTimingAlone) {
  run("anInstanceWorksAlone", chip("g80", {"mig.instances=1+1"}), 0);
  const json alone = kernels().back();
  run("anInstanceWorksBesideABusyOne", chip("g80", {"mig.instances=1+1"}), 0);
  EXPECT_EQ(json::diff(alone, kernels().back()), json::array());
  EXPECT_LT(kernels()[1].at("start_ns"),
            alone.at("start_ns").get<double>() + alone.at("time_ns").get<double>());
}

TEST_F(LaterChips, ImpossibleDivisionsAreRefused) {
  for (const auto& [instances, reason] : {std::pair("4+4", "8 slices"),
                                          {"3+3+1", "4+4+1 slices of memory"},
                                          {"3+", "as in 3+2+2"},
                                          {"0", "from 1 up"},
                                          {"9", "mig.slices is 7"}}) {
    expectRefusal({"run", "--gpu", "a100", "--set", std::string("mig.instances=") + instances,
                   WARPLOOM_CASES},
                  {"mig.instances", reason});
  }
}

}  // namespace
}  // namespace warploom::test
