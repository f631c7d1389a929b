// The command line short of the model: help, refusals, listings, and how a program is started.
#include <csignal>

#include "tests/support/command.hpp"

namespace warploom::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

using Usage = CommandTest;
using Refusals = CommandTest;
using Listings = CommandTest;
using Starting = CommandTest;
using Layers = CommandTest;

// Its instruction is on line 9.
std::string ptxWith(const std::string& instruction) {
  return ".version 8.0\n.target sm_70\n.address_size 64\n"
         ".visible .entry _Z3putPi(.param .u64 out) {\n"
         ".reg .b64 %rd<2>;\n.reg .b32 %r<2>;\n"
         "ld.param.u64 %rd1, [out];\nmov.u32 %r1, %tid.x;\n" +
         instruction + "\nret;\n}\n";
}

TEST_F(Usage, HelpNamesEveryCommandAndEachHasItsOwn) {
  const Outcome help = warploom({"--help"});
  EXPECT_EQ(help.status, 0);
  for (const std::string command : {"run", "cc", "disasm", "gpus", "keys"}) {
    EXPECT_THAT(help.out, HasSubstr("  " + command + " "));
    const Outcome own = warploom({command, "--help"});
    EXPECT_EQ(own.status, 0);
    EXPECT_THAT(own.out, HasSubstr("Usage: warploom " + command));
  }
  EXPECT_THAT(warploom({"--version"}).out, ContainsRegex(R"(^warploom [0-9]+\.[0-9]+\.[0-9]+)"));
}

TEST_F(Usage, MistakesPointToTheHelp) {
  const Outcome bare = warploom({});
  EXPECT_EQ(bare.status, 2);
  EXPECT_THAT(bare.err, HasSubstr("Usage"));
  expectRefusal({"launch"}, {"launch", "warploom --help"});
  expectRefusal({"run"}, {"PROGRAM", "warploom run --help"});
  expectRefusal({"run", "--gpu"}, {"--gpu"});
  expectRefusal({"run", "--fast", "echo", "ran"}, {"--fast"});
  expectRefusal({"run", "--mode", "quick", "echo", "ran"}, {"quick", "timed", "fast"});
}

// Had these run `echo`, there would be something on standard output.
TEST_F(Refusals, BadSettingsComeBeforeAnythingRuns) {
  expectRefusal({"run", "--set", "spa.tcps=4", "echo", "ran"}, {"spa.tcps", "spa.tpcs"});
  expectRefusal({"run", "--set", "spa.tpcs=0", "echo", "ran"}, {"spa.tpcs", "128"});
  expectRefusal({"run", "--set", "spa.tpcs", "echo", "ran"}, {"KEY=VALUE"});
  expectRefusal({"run", "--set", "sm.sp_lanes=64", "echo", "ran"},
                {"impossible", "sm.sp_lanes", "sm.warp_size"});
  expectRefusal({"run", "--gpu", "g90", "echo", "ran"}, {"g90", "g80", "gt200"});
}

TEST_F(Refusals, ABadVariantFileGivesItsLine) {
  folder.write("my chip.toml", "base = \"g80\"\n[spa]\ntpcs = = 4\n");
  expectRefusal({"run", "--gpu", "my chip.toml", "echo", "ran"}, {"my chip.toml:3"});
  folder.write("my chip.toml", "base = \"g80\"\n\n[memory]\npartition = 3\n");
  expectRefusal({"gpus", "my chip.toml"}, {"my chip.toml:4", "memory.partitions"});
}

TEST_F(Refusals, StatisticsThatCannotBeWrittenComeBeforeAnythingRuns) {
  expectRefusal({"run", "--stats", "no/s.json", "echo", "ran"}, {"no/s.json", "No such"});
  expectRefusal({"run", "--stats", ".", "echo", "ran"}, {"Is a directory"});
  expectRefusal({"run", "--stats", "", "echo", "ran"}, {"--stats", "empty"});
}

TEST_F(Refusals, AProgramThatCannotRunIsNamed) {
  expectRefusal({"run", "absent.cu"}, {"absent.cu", "No such file"});
  expectRefusal({"disasm", "./absent"}, {"./absent", "No such file"});
  expectRefusal({"run", "."}, {"Is a directory"});
  folder.write("notes.txt", "text");
  expectRefusal({"run", "notes.txt"}, {"notes.txt", "Permission denied"});
  expectRefusal({"disasm", "notes.txt"}, {"no kernel in 'notes.txt'"});
}

TEST_F(Refusals, BadSourcesGiveTheirLines) {
  folder.write("bad.ptx", ptxWith("frobnicate.u32 %r1, %r1;"));
  expectRefusal({"disasm", "bad.ptx"}, {"bad.ptx:9", "frobnicate"});
  folder.write("bad.cu", "\nint main() { return undeclared; }\n");
  expectRefusal({"run", "bad.cu"}, {"bad.cu:2", "undeclared"});
}

TEST_F(Listings, GpusShowsPresetsAsWrittenAndVariantsResolved) {
  EXPECT_THAT(warploom({"gpus"}).out, AllOf(ContainsRegex("g80 +16 +[0-9.]+ +86.4 +GeForce 8800"),
                                            ContainsRegex("gt200 +30 ")));
  EXPECT_EQ(warploom({"gpus", "gt200"}).out,
            readFile(WARPLOOM_SOURCE_DIR "/tlm/config/presets/gt200.toml"));
  folder.write("v.toml", "base = \"gt200\"\n[spa]\ntpcs = 5\n");
  EXPECT_THAT(warploom({"gpus", "v.toml"}).out, HasSubstr("tpcs = 5\nsms_per_tpc = 3\n"));
}

TEST_F(Listings, TheManualEndsWithWhatKeysPrints) {
  const std::string keys = warploom({"keys"}).out;
  EXPECT_THAT(keys, ContainsRegex(R"(`spa.tpcs` +\| 1 to 128 TPCs +\|)"));
  const std::string manual = readFile(WARPLOOM_SOURCE_DIR "/docs/configuration.md");
  EXPECT_TRUE(manual.substr(manual.find("\n### ") + 1) == keys)
      << "docs/configuration.md is stale; its section 'Key reference' says how to regenerate it";
}

TEST_F(Listings, DisasmReadsPtx) {
  folder.write("a kernel.ptx", ptxWith("st.global.u32 [%rd1], %r1;"));
  const Outcome outcome = warploom({"disasm", "a kernel.ptx"});
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.out, AllOf(StartsWith("put (_Z3putPi): "), HasSubstr("0 spill bytes\n"),
                                 HasSubstr(" st"), HasSubstr(" exit")));
}

TEST_F(Listings, DisasmCompilesAnExecutableForTheChosenChip) {
  const std::string tesla = warploom({"disasm", WARPLOOM_SAMPLE}).out;
  EXPECT_THAT(tesla, AllOf(HasSubstr("scale<float> ("), HasSubstr("gather ("), HasSubstr("fmad")));
  EXPECT_THAT(
      warploom({"disasm", "--set", "features.fused_multiply_add=true", WARPLOOM_SAMPLE}).out,
      AllOf(HasSubstr("ffma"), Not(HasSubstr("fmad"))));
}

TEST_F(Listings, DisasmNeedsNoMainInASource) {
  folder.write("only.cu", "__global__ void only(int* out) { *out = 1; }\n");
  EXPECT_THAT(warploom({"disasm", "only.cu"}).out, StartsWith("only ("));
}

TEST_F(Starting, EverythingAfterTheProgramIsItsOwn) {
  const Outcome outcome =
      warploom({"run", "--set=spa.tpcs=2", "--strict", "--gpu", "gt200", "printf", "<%s>", "--gpu",
                "--help", "", "a b", "[1,2]", "--", "keys"});
  EXPECT_EQ(outcome.out, "<--gpu><--help><><a b><[1,2]><--><keys>");
  EXPECT_EQ(warploom({"run", "--", "echo", "ran"}).out, "ran\n");
}

TEST_F(Starting, EndsAsTheProgramDoes) {
  EXPECT_EQ(warploom({"run", "sh", "-c", "exit 42"}).status, 42);
  EXPECT_EQ(warploom({"run", "sh", "-c", "kill -TERM $$"}).signal, SIGTERM);
}

TEST_F(Starting, PassesSignalsOnToTheProgram) {
  const char* script = "trap 'exit 5' TERM; kill -TERM $PPID; while :; do sleep 0.1; done";
  EXPECT_EQ(warploom({"run", "sh", "-c", script}).status, 5);
}

TEST_F(Starting, SaysSoIfTheModelWasNeverReached) {
  const Outcome outcome = warploom({"run", "--stats", "s.json", "true"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("never reached the model"), HasSubstr("no statistics")));
  EXPECT_FALSE(std::filesystem::exists(folder.path() / "s.json"));
}

TEST_F(Layers, LintRefusesAnIncludeAgainstTheDirection) {
  const std::vector<std::string> check{WARPLOOM_SOURCE_DIR "/scripts/layers.sh", "."};
  folder.write("toolchain/a.cpp", "#include \"tlm/isa/table.hpp\"\n");
  EXPECT_EQ(execute(check).status, 0);

  folder.write("toolchain/b.cpp", "\n#include \"tlm/spa/sm.hpp\"\n");
  folder.write("tlm/spa/c.hpp", "#include \"platform/report/text.hpp\"\n");
  folder.write("tlm/isa/d.hpp", "#include <systemc>\n");
  const Outcome outcome = execute(check);
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, AllOf(HasSubstr("b.cpp:2"), HasSubstr("c.hpp:1"), HasSubstr("d.hpp:1")));
}

}  // namespace
}  // namespace warploom::test
