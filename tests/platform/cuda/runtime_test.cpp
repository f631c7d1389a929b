// Runs the CUDA program in programs/, as a user would.
#include <cstdio>
#include <tuple>

#include "tests/platform/cuda/runtime_test.hpp"

namespace warploom::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

Words listedCases() {
  // NOLINTNEXTLINE(bugprone-command-processor): a fixed path of the build
  FILE* listing = popen("'" WARPLOOM_CASES "'", "r");
  Words names;
  for (char name[100]; std::fscanf(listing, "%99s", name) == 1;) names.emplace_back(name);
  pclose(listing);
  return names;
}

const auto kModes = testing::Values("timed", "fast");

class Case : public RuntimeTest,
             public testing::WithParamInterface<std::tuple<std::string, const char*>> {};

TEST_P(Case, Passes) {
  const auto& [name, mode] = GetParam();
  run(name, {"--mode", mode}, 0);
}

INSTANTIATE_TEST_SUITE_P(All, Case, testing::Combine(testing::ValuesIn(listedCases()), kModes),
                         [](const auto& test) {
                           return std::get<0>(test.param) + "_" + std::get<1>(test.param);
                         });

class Scenario : public RuntimeTest, public testing::WithParamInterface<const char*> {
 protected:
  std::string errorsOf(const std::string& name, int status, Words options = {}) {
    options.insert(options.end(), {"--mode", GetParam()});
    return run(name, options, status).err;
  }
};

INSTANTIATE_TEST_SUITE_P(All, Scenario, kModes, [](const auto& test) { return test.param; });

TEST_P(Scenario, AFetchThroughAnUnboundTextureIsAFault) {
  EXPECT_THAT(errorsOf("unboundTexture", 1),
              AllOf(HasSubstr(" is unbound, destroyed"), HasSubstr("tex.1d.u32.s32")));
}

TEST_P(Scenario, AnOversizedLaunchNamesTheLimit) {
  EXPECT_THAT(errorsOf("launchTooMuch", 0),
              AllOf(HasSubstr("warploom: error: cudaLaunchKernel: kernel store: "),
                    HasSubstr("is 1024, but limits.threads_per_block is 512"),
                    HasSubstr("is 65, but limits.block_z is 64"),
                    HasSubstr("is 65536, but limits.grid_x is 65535"),
                    HasSubstr("is 2, but limits.grid_z is 1"), HasSubstr("the grid's width is 0"),
                    HasSubstr("16384 dynamic ones, but shared.bytes is 16384")));
  EXPECT_EQ(kernels().size(), 1);
}

TEST_P(Scenario, ABlockThatNoSmHoldsNamesTheResource) {
  EXPECT_THAT(
      errorsOf("launchMoreThanAnSmHolds", 0, {"--set", "sm.warps=1", "--set", "shared.bytes=1200"}),
      AllOf(HasSubstr("33 threads has 2 warps, but sm.warps is 1"),
            HasSubstr("up to 1536, but shared.bytes is 1200")));
}

TEST_P(Scenario, TooManyArgumentsNameTheLimit) {
  EXPECT_THAT(errorsOf("passTooMuch", 1),
              HasSubstr("400 bytes, but limits.parameter_bytes is 256"));
}

TEST_P(Scenario, AFaultSaysWhatWhereAndWhoOnce) {
  const std::string errors = errorsOf("storeToUnmapped", 1);
  EXPECT_THAT(errors,
              AllOf(HasSubstr("in kernel storeFromOneThread: "),
                    HasSubstr("unmapped address, writing 0x70000040"),
                    ContainsRegex("block .2, 1, 0., thread .5, 6, 0., at .*failures.cu:[0-9]+\n"),
                    ContainsRegex("instruction 0x[0-9a-f]+: .*st.* of failures.ptx")));
  EXPECT_EQ(occurrences(errors, "warploom: error: "), 1);
}

TEST_P(Scenario, AFaultThatNoCallSawFailsTheRun) {
  EXPECT_THAT(errorsOf("faultAndNeverLook", 1), HasSubstr("writing 0x0\n"));
}

TEST_P(Scenario, AMisalignedAccessFaults) {
  EXPECT_THAT(errorsOf("storeMisaligned", 1), ContainsRegex("misaligned.* 0x[0-9a-f]+02\n"));
}

TEST_P(Scenario, AHangSaysSo) {
  EXPECT_THAT(errorsOf("hang", 1), HasSubstr("hung in kernel waitApart"));
}

TEST_P(Scenario, ABlockShortOfRegistersIsCompiledAgain) {
  const std::string errors = errorsOf("needManyRegisters", 0);
  EXPECT_EQ(occurrences(errors, "sm.registers = 8192 leaves 16 for each of 512 threads"), 1);
  EXPECT_GE(kernels()[0].at("registers_per_thread"), 32);
  EXPECT_LE(kernels()[1].at("registers_per_thread"), 16);
}

TEST_P(Scenario, OnlyContractionTruncatesTheProduct) {
  EXPECT_THAT(errorsOf("multiplyAndAddThreeWays", 0, {"--strict"}), Not(HasSubstr("warning")));
}

TEST_P(Scenario, WorkLeftAtExitFinishesAndIsReportedOnce) {
  EXPECT_EQ(occurrences(errorsOf("leaveWorkQueued", 0), "1 launch,"), 1);
  ASSERT_EQ(kernels().size(), 1);
  EXPECT_GT(kernels()[0].at("thread_instructions"), 3 * 32);
}

TEST_P(Scenario, WideAddressesWorkToo) {
  for (const char* name : {"symbolsStartInitialisedAndCanBeChanged", "kernelsReachPinnedMemory"}) {
    errorsOf(name, 0, {"--set", "features.address_bits=64"});
  }
}

TEST_F(RuntimeTest, BadPtxIsReportedWithItsLine) {
  ASSERT_EQ(warploom({"cc", "-ptx", WARPLOOM_CASE_SOURCES "/failures.cu"}).status, 0);
  const std::string ptx = readFile(folder.path() / "failures.ptx");
  const int line = 1 + occurrences(ptx.substr(0, ptx.find("frobnicate")), "\n");
  EXPECT_THAT(run("launchBadPtx", {}, 1).err,
              AllOf(HasSubstr("kernel nonsense"), HasSubstr("frobnicate"),
                    HasSubstr("failures.ptx:" + std::to_string(line) + ":")));
}

TEST_F(RuntimeTest, AMissingFeatureRunsWithOneWarningAndAMark) {
  EXPECT_EQ(occurrences(run("useDoubles", {}, 0).err, "features.fp64"), 1);
  EXPECT_EQ(kernels().at(1).at("emulated"), nlohmann::json::array({"fp64"}));
}

TEST_F(RuntimeTest, StrictRefusesOnlyWhatTheChipLacks) {
  EXPECT_THAT(run("useDoubles", {"--strict"}, 1).err, ContainsRegex("features.fp64.*--strict"));
  EXPECT_EQ(kernels().size(), 0);
  EXPECT_THAT(run("useDoubles", {"--strict", "--gpu", "gt200"}, 0).err,
              Not(HasSubstr("features.fp64")));
  run("roundedDivisionAndRootAreExact", {"--strict", "--mode", "fast"}, 0);
}

TEST_F(RuntimeTest, AProgramsOwnFailureStatusStands) {
  EXPECT_EQ(execute({WARPLOOM_CASES, "faultAndExitWith7"}).status, 7);
}

TEST_F(RuntimeTest, ACallAfterShutdownIsRefused) {
  EXPECT_EQ(execute({WARPLOOM_CASES, "freeAfterExit"}).out, "PASS\ncudaErrorCudartUnloading\n");
}

TEST_F(RuntimeTest, AnExitHandlerCanLaunch) {
  const Outcome outcome = execute({WARPLOOM_CASES, "launchAtExit"});
  EXPECT_EQ(outcome.out, "PASS\n3\n") << outcome.err;
  EXPECT_EQ(outcome.status, 0);
}

TEST_F(RuntimeTest, QueriesNeedNoModelAndTheDefaultIsG80) {
  const Outcome outcome = execute({WARPLOOM_CASES, "askForPropertiesOnly"});
  EXPECT_EQ(outcome.out, "16 SMs\nPASS\n");
  EXPECT_EQ(outcome.err, "");
}

TEST_F(RuntimeTest, ABadEnvironmentIsExplained) {
  const Outcome outcome = execute({"env", "WARPLOOM_MODE=slow", WARPLOOM_CASES, "atomics"});
  EXPECT_THAT(outcome.out, HasSubstr("cudaErrorInitializationError"));
  EXPECT_THAT(outcome.err, HasSubstr("warploom: error: WARPLOOM_MODE"));
}

}  // namespace
}  // namespace warploom::test
