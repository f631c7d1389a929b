// Copies of the RTL with one fault each must fail, both in the unit bench and under a kernel.
#include <filesystem>

#include "tests/rtl/sv/bench.hpp"
#include "tests/support/command.hpp"

namespace warploom::rtl {
namespace {

using testing::HasSubstr;

struct Mutant {
  const char* name;
  const char* file;
  std::string sound;
  const char* broken;
  const char* benchSays;
  const char* runSays;
};

// Narrow, to Verilate quickly. The bench and the run share the module.
constexpr DatapathShape kShape{.lanes = 2, .depth = 6};
constexpr const char* kProgram = WARPLOOM_PROGRAMS "/sums";

using SoundRtl = test::CommandTest;

TEST_F(SoundRtl, RunsTheMutantsKernel) {
  const test::Outcome outcome = warploom({"run", "--sp", "rtl", kProgram});
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(outcome.out, "0x1p+0 0x1.000002p+0\n");
}

class BrokenRtl : public test::CommandTest, public testing::WithParamInterface<Mutant> {
 protected:
  void SetUp() override {
    const Mutant& mutant = GetParam();
    std::filesystem::copy(WARPLOOM_RTL_SOURCES, folder.path());
    std::string text = test::readFile(folder.path() / mutant.file);
    const std::size_t at = text.find(mutant.sound);
    ASSERT_TRUE(at != std::string::npos && at == text.rfind(mutant.sound))
        << mutant.file << " no longer has exactly one '" << mutant.sound << "' to break";
    folder.write(mutant.file, text.replace(at, mutant.sound.size(), mutant.broken));
  }
};

TEST_P(BrokenRtl, IsCaughtByTheBenchAndByAKernel) {
  Installation installation = builtInstallation();
  installation.sources = folder.path();
  EXPECT_THAT(Bench(kShape, installation).firstFault(CaseGenerator(0).mixed(10'000)),
              HasSubstr(GetParam().benchSays));

  const test::Outcome outcome =
      execute({"env", "WARPLOOM_RTL_DIR=" + folder.path().string(), WARPLOOM_COMMAND, "run", "--sp",
               "rtl", "--set", "sm.sp_lanes=" + std::to_string(kShape.lanes), "--set",
               "sm.sp_depth=" + std::to_string(kShape.depth), kProgram});
  EXPECT_GT(outcome.status, 0);
  EXPECT_EQ(outcome.out, "");
  EXPECT_THAT(outcome.err, HasSubstr("the RTL and the C++ lane differ"));
  EXPECT_THAT(outcome.err, HasSubstr(GetParam().runSays));
  EXPECT_THAT(outcome.err, HasSubstr("RTL on SMs 0-15: FAILED."));
}

INSTANTIATE_TEST_SUITE_P(Mutants, BrokenRtl,
                         testing::Values(Mutant{"LostStickyBit", "sp_align.sv", " | 49'(sticky)",
                                                "", "the RTL gives", "fadd.rp"},
                                         Mutant{"TiesRoundAway", "sp_round.sv",
                                                " && (step_i.sticky || step_i.fraction[0])", "",
                                                "the RTL gives", "0x3f800001"},
                                         Mutant{"BypassedMask", "warploom_sp_array.sv",
                                                "mask_o[lane] ? result : '0", "result",
                                                "masked off", "lane 31"}),
                         [](const auto& test) { return test.param.name; });

}  // namespace
}  // namespace warploom::rtl
