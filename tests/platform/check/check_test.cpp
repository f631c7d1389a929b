// Runs wrong.cu and right.cu as a user would.
#include <algorithm>
#include <nlohmann/json.hpp>

#include "tests/support/command.hpp"

namespace warploom::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;
using Words = std::vector<std::string>;

// "wrong.cu:12", for the line whose comment is @marker.
std::string at(const std::string& marker) {
  static const std::string source = readFile(WARPLOOM_SOURCES "/wrong.cu");
  const auto found = source.find("// @" + marker + "\n");
  return "wrong.cu:" + std::to_string(std::ranges::count(source.substr(0, found), '\n') + 1);
}

int occurrences(const std::string& text, const std::string& part) {
  int count = 0;
  for (auto i = text.find(part); i != std::string::npos; i = text.find(part, i + 1)) ++count;
  return count;
}

class Checking : public CommandTest, public testing::WithParamInterface<const char*> {
 protected:
  Outcome run(const std::string& program, const Words& scenarios, Words options) {
    options.insert(options.begin(), {"run", "--gpu", "gt200", "--mode", GetParam()});
    options.insert(options.end(), {"--stats", "stats.json", WARPLOOM_PROGRAMS "/" + program});
    options.insert(options.end(), scenarios.begin(), scenarios.end());
    return warploom(options);
  }

  [[nodiscard]] json statistics() const {
    return json::parse(readFile(folder.path() / "stats.json"));
  }

  std::string expectFailure(const std::string& scenario, const Words& words, const Words& options) {
    const Outcome outcome = run("wrong", {scenario}, options);
    EXPECT_EQ(outcome.status, 1) << scenario;
    for (const std::string& word : words) EXPECT_THAT(outcome.err, HasSubstr(word)) << scenario;
    return outcome.err;
  }

  // It is the scenario's only mistake.
  void expectMistake(const std::string& scenario, const std::string& kind, const Words& words) {
    const std::string errors = expectFailure(scenario, words, {"--check"});
    const json found = statistics().at("check");
    for (const auto& entry : found.items())
      EXPECT_EQ(entry.value().at("places"), entry.key() == kind ? 1 : 0) << entry.key() << errors;
  }

  void expectEnd(const Words& scenarios, const Words& options = {}) {
    const Outcome outcome = run("right", scenarios, options);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_EQ(occurrences(outcome.out, "cudaSuccess\n"), scenarios.size()) << outcome.err;
    EXPECT_EQ(occurrences(outcome.out, "\n"), scenarios.size()) << outcome.out;
  }
};

// "endless.toml:12", for the line that ends with @marker.
std::string inScene(const std::string& marker) {
  const std::string source = readFile(WARPLOOM_SOURCES "/endless.toml");
  const auto found = source.find("@" + marker + "\n");
  return "endless.toml:" + std::to_string(std::ranges::count(source.substr(0, found), '\n') + 1);
}

Words rendering(const char* mode, Words options) {
  options.insert(options.begin(), {"render", WARPLOOM_SOURCES "/endless.toml", "--mode", mode});
  return options;
}

TEST_P(Checking, NamesTheLineAndTheDrawOfAShaderThatSpins) {
  for (const char* gpu : {"g80", "mobile"}) {
    for (const auto& [parameter, stage] :
         {std::pair<std::string, std::string>{"vertex_step=0", "vertex"},
          {"pixel_step=0", "fragment"}}) {
      const Outcome outcome = warploom(rendering(GetParam(), {"--gpu", gpu, "--param", parameter}));
      EXPECT_EQ(outcome.status, 1);
      EXPECT_THAT(outcome.err, HasSubstr("the GPU hung in a frame: a spin"));
      EXPECT_THAT(outcome.err,
                  HasSubstr(inScene(stage) + ", in the " + stage + " shader of draw 1 ("));
      EXPECT_THAT(outcome.err, HasSubstr(inScene("draw") + "), on SM "));
    }
  }
  EXPECT_FALSE(std::filesystem::exists(folder.path() / "frame.png"));
}

TEST_P(Checking, ListsAShaderThatCountsAtTheCycleLimit) {
  const Outcome outcome = warploom(rendering(
      GetParam(), {"--param", "pixel_step=-1", "--max-cycles", "700000", "--set", "spa.tpcs=1"}));
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("reached --max-cycles 700000 in a frame\n"));
  EXPECT_THAT(outcome.err, testing::ContainsRegex("warps? runs? at [^\n]*" + inScene("fragment") +
                                                  ", in the fragment shader of draw 1 "));
}

// For most of this frame the SMs are empty, while slow ROPs clear the image.
TEST_F(CommandTest, FixedFunctionsAloneAreNoSpin) {
  folder.write("empty.toml", "format = 1\nsize = [512, 512]\n");
  const Outcome outcome = warploom({"render", "empty.toml", "--set", "clock.core_mhz=10"});
  EXPECT_EQ(outcome.status, 0) << outcome.err;
}

TEST_P(Checking, FindsOverrunsOfAllocationsToTheByte) {
  expectMistake(
      "overrun", "out_of_bounds",
      {"out-of-bounds write in kernel fill\n", "block (1, 0, 0), thread (63, 0, 0)", at("fill"),
       "offset 508, 0 bytes past the end of allocation 1 (508 bytes from cudaMalloc",
       "argument 1)"});
  expectMistake("underrun", "out_of_bounds", {"thread (0, 0, 0)", "4 bytes before the start of"});
  expectMistake("overrunByAByte", "out_of_bounds", {"offset 124, reaching 1 byte past the end"});
  expectMistake("leapIntoNeighbour", "out_of_bounds", {"past the end of allocation 1 "});
  expectMistake("overrunThroughLoadedPointer", "out_of_bounds",
                {at("through"), "thread (64, 0, 0)", "0 bytes past the end of allocation 1 "});
  expectMistake("overrunPinned", "out_of_bounds",
                {"thread (10, 0, 0)", "40 bytes from cudaMallocHost"});
  expectMistake("overrunManaged", "out_of_bounds", {"40 bytes from cudaMallocManaged"});
}

TEST_P(Checking, FindsOverrunsOfVariables) {
  expectMistake("overrunShared", "out_of_bounds",
                {at("shared"), "0 bytes past the end of the shared variable left (128 bytes)"});
  expectMistake("overrunLocal", "out_of_bounds", {at("local"), "local variables (32 bytes)"});
  expectMistake("overrunVariable", "out_of_bounds", {at("global"), "device variable counts (32"});
  expectMistake("overrunConstant", "out_of_bounds",
                {at("constant"), "constant variable table (32"});
}

TEST_P(Checking, FindsMisalignmentAndUseAfterFree) {
  expectMistake("misalign", "misaligned", {"misaligned write", at("fill"), "offset 2 of"});
  expectMistake("useAfterFree", "use_after_free", {at("copy"), "of the freed allocation 1 "});
}

TEST_P(Checking, FollowsAKernelsMallocAndFree) {
  expectMistake("overrunHeapBlock", "out_of_bounds",
                {at("heap"), "end of the heap block (40 bytes"});
  expectMistake("useFreedHeapBlock", "use_after_free", {at("heap"), "the freed heap block"});
  expectMistake("readUnsetHeapBlock", "uninitialised", {at("heap"), "offset 32 of the heap block"});
}

TEST_P(Checking, FindsUninitialisedValues) {
  expectMistake("copyTooLittle", "uninitialised",
                {at("copy"), "thread (31, 0, 0)", "offset 124 of allocation 2 "});
  expectMistake("countFromNothing", "uninitialised", {at("count"), "enters an atomic"});
  expectMistake("readUnsetShared", "uninitialised",
                {at("unsetShared"), "offset 160 of the shared variable tile", "decides a branch"});
  expectMistake("readUnsetLocal", "uninitialised", {at("unsetLocal"), "offset 48 of"});
}

TEST_P(Checking, FindsUninitialisedValuesBesideWrittenOnes) {
  expectMistake("fillTooLittle", "uninitialised", {at("copy"), "offset 124 of allocation 1 "});
  expectMistake("computeWithOneByteSet", "uninitialised", {at("triple")});
  expectMistake("testAnUnsetFlag", "uninitialised", {at("flags"), "decides a branch"});
}

TEST_P(Checking, FindsRacesThatOnlySeemOrdered) {
  expectMistake("leaveLanesOutOfASyncwarp", "race", {at("half"), "no __syncwarp"});
  expectMistake("collideInOneStore", "race", {at("collide"), "in the same instruction"});
  expectMistake("takeACounterForABarrier", "race", {at("enqueue"), "no barrier"});
}

TEST_P(Checking, FindsRacesAndNamesBothAccesses) {
  expectMistake("raceBetweenWarps", "race",
                {at("exchangeWrite"), at("exchangeRead"), "no barrier"});
  expectMistake("raceWithinAWarp", "race", {"(read after write)", "no __syncwarp"});
  expectMistake("overwriteTooSoon", "race", {at("reuseWrite"), at("reuseRead")});
  expectMistake(
      "writeTwice", "race",
      {"(write after write)", "thread (0, 0, 0)", "thread (32, 0, 0)", "variable winner"});
  expectMistake("trustVolatileBetweenWarps", "race", {at("volatile")});
  expectMistake("readBeforeAllAtomics", "race", {at("tally"), "atomic"});
}

TEST_P(Checking, FindsDivergentBarriers) {
  expectMistake("lanesSkipABarrier", "divergent_barrier",
                {at("skip"), "thread (16, 0, 0) has gone"});
  expectMistake("warpSkipsABarrier", "divergent_barrier",
                {at("skip"), "thread (32, 0, 0) has gone"});
  expectMistake("meetAtDifferentBarriers", "divergent_barrier",
                {at("firstBarrier"), at("secondBarrier")});
  expectMistake("warpsMakeDifferentTrips", "divergent_barrier", {at("trips")});
  expectMistake("lanesMakeDifferentTrips", "divergent_barrier", {at("strides")});
}

TEST_P(Checking, TellsOfFiftyMistakesAndCountsAll) {
  const std::string errors =
      expectFailure("makeManyMistakes", {"only counts the rest", "53 mistakes"}, {"--check"});
  EXPECT_EQ(occurrences(errors, "error: out-of-bounds write"), 50);
  EXPECT_EQ(statistics().at("check").at("out_of_bounds"),
            (json{{"places", 53}, {"occurrences", 2 * 53}}));
}

TEST_P(Checking, IsOffUnlessAskedFor) {
  EXPECT_EQ(run("wrong", {"overrun", "writeTwice"}, {}).status, 0);
  EXPECT_EQ(statistics().at("check"), nullptr);
}

TEST_P(Checking, FindsNothingInCorrectPrograms) {
  expectEnd({"copyPadding", "leaveUnsetValuesUnused", "shareWithoutBarriers", "arriveAndGoOn",
             "exitBeforeBarriers", "passTheEndOfAnArray", "useTheServices", "usePartsOfWords",
             "synchroniseByHand"},
            {"--check"});
  expectEnd({"allocateMoreThanTheQuarantineHolds"}, {"--check", "--set", "memory.megabytes=512"});
}

// With one allocation, the red zones move nothing.
TEST_P(Checking, ChangesNoCount) {
  expectEnd({"shareWithoutBarriers"});
  const json plain = statistics().at("kernels");
  expectEnd({"shareWithoutBarriers"}, {"--check"});
  EXPECT_EQ(statistics().at("kernels"), plain);
}

TEST_P(Checking, StopsASpinAndListsTheWarps) {
  // An SM of gt200 holds 8 of its blocks.
  expectFailure("awaitNobody",
                {"hung in kernel await: a spin", "48 warps spin at ", at("await"),
                 "of allocation 1 (8 bytes", "which holds 0", "144 warps wait at barrier 0",
                 at("awaitBarrier"), "misses warp 0, which spins", "152 of the 200 blocks cannot"},
                {"--set", "spa.tpcs=2"});
  EXPECT_EQ(statistics().at("kernels").at(0).at("completed"), false);
  expectFailure("lockAgainstOwnLanes", {at("lock"), "which holds 7"}, {});
  expectFailure("storeTheSameInALongCycle", {"1 warp spins"}, {});
  expectFailure("awaitNobodyInAThread", {"1 warp spins"}, {});
}

TEST_P(Checking, StopsASpinWhoseOwnMemoryRepeats) {
  expectFailure("backOffInLocalMemory", {"1 warp spins"}, {});
  expectFailure("countAtABarrierForEver", {"2 warps spin"}, {});
}

TEST_P(Checking, EndsALockAndStopsASpinInUnoptimisedCode) {
  const std::string source = WARPLOOM_SOURCES "/unoptimised.cu";
  ASSERT_EQ(warploom({"cc", "-G", source, "-o", "debug"}).status, 0);
  const Outcome outcome =
      warploom({"run", "--gpu", "gt200", "--mode", GetParam(), "./debug", "lock", "spin"});
  EXPECT_EQ(outcome.out, "64\ncudaSuccess\ncudaErrorLaunchTimeout\n");
  EXPECT_THAT(outcome.err, HasSubstr("hung in kernel await: a spin"));
}

TEST_P(Checking, ListsADeadlock) {
  expectFailure("deadlock",
                {"a deadlock", "1 warp waits at barrier 1", at("barrierOne"),
                 "misses warps 1-2, which wait at barrier 2", at("barrierTwo")},
                {});
}

TEST_P(Checking, LetsKernelsWaitForEachOther) {
  expectEnd(
      {"watchTheClock", "computeLong", "countInMemory", "countInLocalMemory", "awaitALaterBlock"});
}

TEST_P(Checking, LetsKernelsWaitForTheHost) {
  expectEnd({"awaitAHostThatPolls", "awaitAnotherThread", "awaitACopy"});
}

TEST_P(Checking, BoundsTheRestByCycles) {
  expectFailure("countForEver",
                {"--max-cycles 300000 in kernel countWhileWaiting", at("counting"), "polls"},
                {"--max-cycles", "300000", "--timeline", "timeline.json"});
  EXPECT_TRUE(json::accept(readFile(folder.path() / "timeline.json")));
  if (std::string_view(GetParam()) == "timed") {
    EXPECT_EQ(statistics().at("total").at("cycles"), 300000);
  }
  expectEnd({"arriveAndGoOn"}, {"--max-cycles", "3000000"});
}

INSTANTIATE_TEST_SUITE_P(, Checking, testing::Values("timed", "fast"),
                         [](const auto& test) { return test.param; });

using Limit = CommandTest;

TEST_F(Limit, MustBeAPositiveNumber) {
  for (const char* bad : {"0", "-5", "many"})
    expectRefusal({"run", "--max-cycles", bad, WARPLOOM_PROGRAMS "/right"}, {"--max-cycles"});
}

}  // namespace
}  // namespace warploom::test
