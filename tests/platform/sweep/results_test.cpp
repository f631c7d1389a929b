// What a sweep runs, what it records, and what it refuses. A G80 has two SMs in each TPC.
#include <nlohmann/json.hpp>

#include "tests/platform/sweep/sweep_test.hpp"

namespace warploom::test {
namespace {

namespace fs = std::filesystem;
using namespace testing;

class Results : public SweepTest {
 protected:
  void expectRefused(const Words& arguments, const Words& words) {
    expectRefusal(Words{"sweep", "--out", "out"} + arguments, words);
    EXPECT_THAT(takeStarts(), IsEmpty());
  }
};

TEST_F(Results, EveryCombinationRunsOnEveryProgram) {
  folder.write("three.toml", "base = 'g80'\nspa.sms_per_tpc = 3\n");
  const Outcome outcome =
      sweep(0, {"--gpu", "g80,three.toml", "--vary", "spa.tpcs=5,1", "--set", "memory.partitions=2",
                "--program", "'" + kProbe + "' 'a b'", kProbe, "--jobs", "c"});
  EXPECT_THAT(takeStarts(), ElementsAre(2, 2, 3, 3, 10, 10, 15, 15));
  EXPECT_THAT(column("spa.tpcs"), ElementsAre("5", "1", "5", "1", "5", "1", "5", "1"));
  EXPECT_EQ(column("gpu").at(2), "three.toml");
  EXPECT_EQ(column("program").at(0), "sweep_probe a b");
  EXPECT_EQ(read("out/" + column("folder").at(0) + "/stdout.txt"), "a b\n");
  EXPECT_EQ(read("out/" + column("folder").at(4) + "/stdout.txt"), "--jobs\nc\n");
  const auto statistics = nlohmann::json::parse(
      read("out/points/sweep_probe_a_b,gpu=three.toml,spa.tpcs=5/stats.json"));
  EXPECT_EQ(statistics["config"]["spa"]["sms_per_tpc"], 3);
  EXPECT_EQ(statistics["config"]["spa"]["tpcs"], 5);
  EXPECT_EQ(statistics["config"]["memory"]["partitions"], 2);
  EXPECT_THAT(read("out/report.html"), HasSubstr("three.toml"));
  EXPECT_THAT(outcome.out, ContainsRegex("g80 +5 +[0-9.]+ us 1.00x"));
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("[8/8]"), Not(HasSubstr("\r"))));
}

TEST_F(Results, ARowAddsUpAKernelsLaunchesAsRunGivesThem) {
  sweep(0, {"--vary", "clock.shader_mhz=1000", kProbe});
  ASSERT_EQ(warploom({"run", "--set", "clock.shader_mhz=1000", "--stats", "s", kProbe}).status, 0);
  const auto statistics = nlohmann::json::parse(read("s"));
  const auto sum = [&](const char* field) {
    return statistics["kernels"][0][field].get<double>() +
           statistics["kernels"][2][field].get<double>();
  };
  ASSERT_EQ(rows().size(), 2);
  const Row fill = rows()[0];
  EXPECT_EQ(fill.at("kernel"), "fill");
  EXPECT_EQ(fill.at("launches"), "2");
  for (const char* field : {"time_ns", "cycles", "warp_instructions", "estimated_joules"}) {
    EXPECT_NEAR(std::stod(fill.at(field)), sum(field), sum(field) * 1e-9) << field;
  }
  EXPECT_EQ(fill.at("cycles"), fill.at("time_ns"));
  EXPECT_EQ(fill.at("requested_bytes"), std::to_string(2 * 8 * 64 * 4));
  EXPECT_NEAR(std::stod(fill.at("estimated_watts")), sum("estimated_joules") / sum("time_ns") * 1e9,
              1e-6);
  EXPECT_NEAR(std::stod(fill.at("estimated_area_mm2")), statistics["estimated_area_mm2"], 1e-6);
  EXPECT_EQ(rows()[1].at("kernel"), "scale<2, 1>");
  EXPECT_EQ(rows()[1].at("fp32_operations"), std::to_string(8 * 64 * 2));
}

TEST_F(Results, WhatIsNotTimedHasNoTime) {
  sweep(0, {"--mode", "fast", kProbe});
  EXPECT_EQ(rows().at(0).at("time_ns"), "");
  EXPECT_EQ(rows().at(0).at("blocks"), "16");
  sweep(0, {"--time-kernel", "scale*", kProbe});
  EXPECT_EQ(rows().at(0).at("estimated_joules"), "");
  EXPECT_NE(rows().at(1).at("time_ns"), "");
}

TEST_F(Results, BadPointsAreRecordedAndTheRestGoOn) {
  const Outcome outcome = sweep(1, {"--vary", "spa.tpcs=0,1,2,3,4,5,6", kProbe, "crash:2", "fail:4",
                                    "stray:6", "oversize:8", "terminate:10"});
  EXPECT_THAT(column("status"),
              ElementsAre("invalid", "failed", "failed", "failed", "failed", "failed", "ok"));
  EXPECT_THAT(column("message"),
              ElementsAre(HasSubstr("spa.tpcs must be"), HasSubstr("signal 6"),
                          "exit status 7: the probe gives up", HasSubstr("exit status"),
                          HasSubstr("1024"), HasSubstr("signal 15"), ""));
  EXPECT_THAT(column("time_ns"), ElementsAre("", "", "", "", "", "", Ne("")));
  EXPECT_THAT(outcome.err, HasSubstr("1 ok, 1 invalid, 5 failed"));
  const std::string terminated = "out/" + column("folder").at(5);
  EXPECT_FALSE(exists(terminated + "/stats.json"));
  EXPECT_EQ(nlohmann::json::parse(read(terminated + "/failed-stats.json"))["partial"], true);
}

TEST_F(Results, StatisticsThatArePartialOrMissingAreNoResult) {
  writeScript("forgiving", "\"$PROBE\" terminate:16 || true");
  writeScript("idle", "true");
  sweep(1, {"--program", "./forgiving", "./idle"});
  EXPECT_THAT(column("message"), ElementsAre(HasSubstr("partial"), HasSubstr("no statistics")));
  sweep(1, {"--max-cycles", "100", kProbe});
  EXPECT_THAT(column("status"), ElementsAre("timeout"));
}

TEST_F(Results, UsersTextStaysText) {
  const std::string argument = "\"a,b\"\n$(touch x);<script>";
  fs::create_symlink(kProbe, folder.path() / "=cmd");
  sweep(0, {"--vary", "device.name=@SUM(1),-1+2,-3,+x", "=cmd", argument});
  EXPECT_THAT(column("program"), Each("'=cmd " + argument));
  EXPECT_THAT(column("device.name"), ElementsAre("'@SUM(1)", "'-1+2", "-3", "'+x"));
  EXPECT_EQ(read("out/" + column("folder").at(0) + "/stdout.txt"), argument + '\n');
}

TEST_F(Results, EachPointHasAWorkingFolderWithItsInputs) {
  folder.write("data/named", "1");
  folder.write("data/optional", "2");
  folder.write("tables/deep/declared", "3");
  folder.write("results/old", "mine");
  const std::string above = "../" + folder.path().filename().string() + "/data/named";
  writeScript("job", R"(cat "$1" "${2#*=}" tables/deep/declared
                        test ! -e "$3"
                        "$PROBE" >"$3"
                        echo overwritten >"$4")");
  sweep(0, {"--vary", "spa.tpcs=1,2", "--input", "tables", "./job", above, "--in=data/optional",
            "results/new", "results/old"});
  for (const std::string& run : column("folder")) {
    const fs::path work = "out" / fs::path(run) / "work" / folder.path().filename();
    EXPECT_EQ(read("out/" + run + "/stdout.txt"), "123");
    EXPECT_EQ(read(work / "results/old"), "overwritten\n");
    EXPECT_TRUE(exists(work / "results/new"));
    EXPECT_FALSE(exists(work / "data"));
  }
  EXPECT_EQ(read("results/old"), "mine");
  EXPECT_FALSE(exists("results/new"));
}

TEST_F(Results, ClearingCopiesAwayFollowsNoLink) {
  folder.write("data/input", "mine");
  writeScript("job", R"(rm -r data; ln -s "$1" data; "$PROBE")");
  sweep(0, {"--input", "data", "./job", folder.path() / "data"});
  EXPECT_EQ(read("data/input"), "mine");
}

TEST_F(Results, ATerminalGetsOneLineWithTheTimeLeft) {
  writeScript("slow", "sleep 0.6; \"$PROBE\"");
  const Outcome outcome = execute({WARPLOOM_COMMAND, "sweep", "--out", "out", "--jobs", "1",
                                   "--vary", "spa.tpcs=1,2,3,4", "./slow"},
                                  ErrorStream::Terminal);
  EXPECT_THAT(outcome.err, ContainsRegex("\rwarploom: [123] of 4 points, about [0-9]+ s left"));
  EXPECT_THAT(outcome.err, Not(HasSubstr("ok in")));
}

TEST_F(Results, MistakesAreRefusedBeforeAnythingRuns) {
  folder.write("text", "");
  folder.write("broken.toml", "\nspa.tcps = 1");
  expectRefused({"--vary", "spa.tcps=1,2", kProbe}, {"did you mean 'spa.tpcs'"});
  expectRefused({"--set", "spa.tcps=1", kProbe}, {"did you mean 'spa.tpcs'"});
  expectRefused({"--vary", "spa.tpcs", kProbe}, {"KEY=A,B,C"});
  expectRefused({"--vary", "spa.tpcs=1,", kProbe}, {"empty value"});
  expectRefused({"--vary", "spa.tpcs=1,1", kProbe}, {"1 twice"});
  expectRefused({"--gpu", "g80,G80", kProbe}, {"'g80' comes twice"});
  expectRefused({"--vary", "spa.tpcs=0,many", kProbe}, {"no point is valid", "spa.tpcs must be"});
  expectRefused({"--vary", "spa.tpcs=1", "--vary", "spa.tpcs=2", kProbe}, {"varied twice"});
  expectRefused({"--vary", "spa.tpcs=1", "--set", "spa.tpcs=2", kProbe}, {"set and varied"});
  expectRefused({"--gpu", "g80,gt2000", kProbe}, {"'gt2000' is not a preset"});
  expectRefused({"--gpu", "g80,broken.toml", kProbe}, {"broken.toml:2"});
  expectRefused({"--jobs", "0", kProbe}, {"at least 1"});
  expectRefused({"--timeout", "soon", kProbe}, {"'soon' is not a time"});
  expectRefused({"--sbatch=--time=1", kProbe}, {"--launcher slurm"});
  expectRefused({"--launcher", "slurm", "--sbatch=--array=1", kProbe}, {"--array"});
  expectRefused({"--launcher", "slurm", "--sbatch", "script", kProbe}, {"no option of sbatch"});
  expectRefused({"--vary", "spa.tpcs=1"}, {"no program"});
  expectRefused({"./absent"}, {"absent"});
  expectRefused({"./text"}, {"cannot run './text'"});
  Words vast;
  for (const char* key : {"t_cl", "t_wl", "t_rp", "t_wr", "t_rtp", "t_rtw"}) {
    vast = vast + Words{"--vary", std::string("dram.") + key + "=1,2,3,4,5,6,7"};
  }
  expectRefused(vast + Words{kProbe}, {"117649 points"});
  EXPECT_FALSE(exists("out"));

  folder.write("wrong.cu", "#error on purpose");
  expectRefused({"--program", "wrong.cu", kProbe}, {"on purpose", "wrong.cu"});
  expectRefused({"--input", "absent", kProbe}, {"cannot read the input 'absent'"});
}

TEST_F(Results, AFolderLosesNoneOfTheUsersFiles) {
  folder.write("out/notes", "mine");
  folder.write("out/results.csv", "mine too");
  expectRefused({kProbe}, {"results.csv is not a sweep's"});
  EXPECT_EQ(read("out/results.csv"), "mine too");

  fs::remove(folder.path() / "out/results.csv");
  sweep(0, {"--vary", "spa.tpcs=1", kProbe});
  folder.write("out/points/notes", "mine");
  sweep(0, {"--vary", "spa.tpcs=2", kProbe});
  EXPECT_EQ(read("out/notes") + read("out/points/notes"), "minemine");
  EXPECT_FALSE(exists("out/points/sweep_probe,spa.tpcs=1"));
  EXPECT_TRUE(exists("out/points/sweep_probe,spa.tpcs=2"));

  takeStarts();
  folder.write("out/.warploom-sweep/format", "2\n");
  expectRefused({kProbe}, {"another version"});
}

}  // namespace
}  // namespace warploom::test
