// Study files, and the one that the manual walks through. A G80 has two SMs in each TPC.
#include "platform/sweep/grid.hpp"
#include "platform/sweep/study_file.hpp"
#include "tests/platform/sweep/sweep_test.hpp"
#include "tlm/config/load.hpp"

namespace warploom::test {
namespace {

using namespace testing;

const std::string kStudy = WARPLOOM_SOURCE_DIR "/examples/studies/g80_to_gt200.toml";

using StudyFile = SweepTest;

TEST_F(StudyFile, ItsPathsStartFromItsFolderAndItsAxesMayJoinKeys) {
  writeScript("study/job", R"(cat "$1" declared; "$PROBE")");
  folder.write("study/named", "1");
  folder.write("study/declared", "2");
  folder.write("study/chip.toml", "spa.sms_per_tpc = 1");
  folder.write("study/it.toml", R"(format = 1
    title = "Two & three"
    gpu = "chip.toml"
    set.spa.tpcs = 7
    [vary]
    memory.partitions = [2]
    "clock.core_mhz" = [500.5]
    [[axis]]
    name = "design"
    cumulative = true
    value = [{ name = "base" },
             { name = "few", set = { spa.tpcs = 3, sm.mul_on_sfu = true } },
             { name = "deep", set.spa.sms_per_tpc = 4 }]
    [[program]]
    name = "mine"
    path = "job"
    arguments = ["named"]
    inputs = ["declared"])");
  sweep(0, {"study/it.toml", "--jobs", "1"});
  EXPECT_THAT(takeStarts(), ElementsAre(3, 7, 12));
  EXPECT_THAT(read("out/results.csv"),
              StartsWith("program,gpu,design,memory.partitions,clock.core_mhz,kernel,"));
  EXPECT_THAT(column("program"), Each("mine"));
  EXPECT_THAT(column("design"), ElementsAre("base", "few", "deep"));
  EXPECT_THAT(column("spa.tpcs"), ElementsAre("7", "3", "3"));
  EXPECT_THAT(column("sm.mul_on_sfu"), ElementsAre("false", "true", "true"));
  EXPECT_EQ(read("out/" + column("folder").at(0) + "/stdout.txt"), "12");

  const Outcome elsewhere =
      execute({"env", "-C", "study", WARPLOOM_COMMAND, "sweep", "it.toml", "--out", "../out"});
  EXPECT_THAT(elsewhere.err, HasSubstr("0 to run, 3 known"));
  sweep(0, {"--vary", "sm.warps=24,32", "--mode", "fast", "study/it.toml"});
  EXPECT_THAT(column("time_ns"), AllOf(SizeIs(6), Each("")));
}

TEST_F(StudyFile, ValuesOfAnAxisStandAloneUnlessCumulative) {
  folder.write("it.toml", R"(format = 1
    time_kernels = [2]
    [[axis]]
    name = "design"
    value = [{ name = "a", set.spa.tpcs = 1 }, { name = "b", set.spa.sms_per_tpc = 3 }])");
  sweep(0, {"--program", "'" + kProbe + "'", "it.toml"});
  EXPECT_THAT(takeStarts(), ElementsAre(2, 24));
  EXPECT_THAT(column("timed_launches"), Each("0"));
}

TEST_F(StudyFile, EachPointGetsTheCodeOfItsOwnArchitecture) {
  folder.write("arch.cu", R"(
    __global__ void wait() {
    #if __CUDA_ARCH__ >= 800
      __syncthreads();
    #endif
    }
    int main() { wait<<<1, 32>>>(); return cudaDeviceSynchronize(); })");
  sweep(0, {"--vary", "features.async_copy=false,true", "arch.cu"});
  EXPECT_THAT(column("barriers"), ElementsAre("0", "1"));

  folder.write("it.toml", "format = 1\n[[program]]\npath = 'arch.cu'\nflags = ['-Iresearch']");
  sweep(0, {"--vary", "features.async_copy=false,true", "it.toml"});
  EXPECT_THAT(column("barriers"), ElementsAre("0", "1"));
}

TEST_F(StudyFile, MistakesAreRefusedWithTheirLine) {
  const std::string axis = "[[axis]]\nname = 'a'\n[[axis.value]]\nname = 'b'\n";
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {"titel = ''", "it.toml:2: unknown field 'titel'"},
      {"[[program]]\npath = 'p'\nargs = []", "it.toml:4: unknown field 'args'"},
      {"[[program]]\nname = 'p'", "it.toml:2: this table needs a path"},
      {"[program]\npath = 'p'", "it.toml:2: program must be a list of tables"},
      {"[vary]\nspa.tcps = [1]", "it.toml:3: unknown key 'spa.tcps'"},
      {"[vary]\nspa.tpcs = []", "it.toml:3: spa.tpcs has no values"},
      {"[set]\nspa.tpcs = [1]", "it.toml:3: spa.tpcs takes a number"},
      {axis + "set.sm.wraps = 1", "it.toml:6: unknown key 'sm.wraps'"},
      {axis + "[[axis.value]]\nname = 'b'", "it.toml:6: a has the value 'b' twice"},
      {"mode = 'quick'", "it.toml:2: mode must be"},
      {"timeout = -1", "it.toml:2: '-1' is not a time"},
      {"max_cycles = 0", "it.toml:2: '0' is not a number of cycles"},
      {"gpu = ", "it.toml:2: "},
      {"[[axis]]\nname = 'status'\nvalue = [{name = 'b'}]", "cannot be called 'status'"},
      {"vary.sm.warps = [24]\n" + axis + "set.sm.warps = 32", "sm.warps is varied twice"}};
  const Words command{"sweep", "--out", "out", "--program", "'" + kProbe + "'", "it.toml"};
  for (const auto& [text, complaint] : mistakes) {
    folder.write("it.toml", "format = 1\n" + text);
    expectRefusal(command, {complaint});
  }
  for (const char* text : {"format = 2", "title = ''"}) {
    folder.write("it.toml", text);
    expectRefusal(command, {"it.toml:1: ", "format = 1"});
  }
  EXPECT_FALSE(exists("out"));
}

TEST_F(StudyFile, PoliciesReachThePointsAndCountInTheirIdentity) {
  const auto writePolicy = [&](const std::string& block) {
    folder.write("study/order.cpp", R"(#include <warploom/policy.hpp>
      struct Mine : warploom::policy::BlockScheduler {
        std::uint64_t nextBlock(std::uint64_t sent) override { return )" +
                                        block + R"(; }
      };
      WARPLOOM_POLICIES(policies) { policies.add<Mine>("mine"); })");
  };
  folder.write("study/it.toml",
               "format = 1\npolicies = ['order.cpp']\n"
               "vary.frontend.placement = ['mine']");
  writePolicy("sent");
  sweep(0, {"--program", "'" + kProbe + "'", "study/it.toml"});
  EXPECT_THAT(takeStarts(), SizeIs(1));
  const Words flags{"--policy", "study/order.cpp", "--vary", "frontend.placement=mine", kProbe};
  sweep(0, flags);
  EXPECT_THAT(takeStarts(), IsEmpty());
  writePolicy("7 - sent");
  sweep(0, flags);
  EXPECT_THAT(takeStarts(), SizeIs(1));
}

// All its steps would take a minute, so this runs its programs on one chip, without timing.
TEST_F(StudyFile, TheStudysKernelsGiveRightAnswers) {
  const std::string text = readFile(kStudy);
  folder.write("studies/it.toml", text.substr(0, text.find("[[axis]]")));
  for (const std::string file : {"studies/kernels.cu", "example.hpp"}) {
    folder.write(file, readFile(WARPLOOM_SOURCE_DIR "/examples/" + file));
  }
  sweep(0, {"--mode", "fast", "studies/it.toml"});
  EXPECT_THAT(column("kernel"), ElementsAre("triad", "blur", "project", "gravity"));
}

TEST(TheStudy, LeadsFromTheG80PresetToTheGt200Preset) {
  const sweep::Grid grid = sweep::gridOf(
      sweep::readStudy(kStudy),
      [](const std::string& gpu, const Words& settings) { return loadConfig(gpu, settings); });
  EXPECT_EQ(toToml(grid.chips.front().config.value()), toToml(loadConfig("g80")));
  EXPECT_EQ(toToml(grid.chips.back().config.value()), toToml(loadConfig("gt200")));
  // Costs can be compared only within one process.
  for (const sweep::Chip& chip : std::span(grid.chips).first(grid.chips.size() - 1)) {
    EXPECT_EQ(chip.config.value().area.density, loadConfig("g80").area.density);
    EXPECT_EQ(chip.config.value().energy.processNm, 90);
  }
}

}  // namespace
}  // namespace warploom::test
