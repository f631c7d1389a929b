// What is chosen for the files of `warploom run`, and that they are whole however the run ends.
#include <csignal>
#include <systemc>

#include "platform/host/native_host.hpp"
#include "platform/tracing/observers.hpp"
#include "tests/traces/traced_test.hpp"
#include "tlm/config/load.hpp"

namespace warploom::test {
namespace {

using testing::HasSubstr;
using testing::Not;

const std::string kClock = "gpu.clock.core";

class TraceFiles : public TracedTest {
 protected:
  static double picosecondsOf(const Json& microseconds) { return microseconds.get<double>() * 1e6; }
  static double endOf(const Json& slice) {
    return picosecondsOf(slice["ts"]) + picosecondsOf(slice["dur"]);
  }
};

class EachFormat : public TraceFiles, public testing::WithParamInterface<const char*> {
 protected:
  static std::string dump() { return std::string("w.") + GetParam(); }
  static Words bothFiles() {
    return {"--vcd", dump(), "--vcd-module", kClock, "--timeline", "t.json"};
  }

  // Both files reach the end of the last of that many kernels, whose slice is returned.
  Json expectWhole(std::size_t kernels) {
    const std::vector<Json> slices = events("cat", "kernel");
    EXPECT_EQ(slices.size(), kernels);
    const Vcd vcd = readDump(dump());
    EXPECT_GE(vcd.endTime + 1, endOf(slices.at(kernels - 1)));
    EXPECT_EQ(vcd[kClock].timesOf(1).size(), vcd.endTime * 575 / 1'000'000);
    EXPECT_GT(sizeOf("w.gtkw"), 0);
    return slices.back();
  }
};
INSTANTIATE_TEST_SUITE_P(, EachFormat, testing::Values("vcd", "fst"),
                         [](const auto& each) { return std::string(each.param); });

TEST_P(EachFormat, IsWholeAfterAFault) {
  EXPECT_EQ(run(bothFiles(), {"fault"}).status, 1);
  EXPECT_EQ(expectWhole(4)["args"]["faulted"], true);
}

TEST_P(EachFormat, IsWholeAfterASignalDuringAKernel) {
  for (const int signal : {SIGINT, SIGTERM}) {
    EXPECT_EQ(run(bothFiles(), {"spin", std::to_string(signal)}).signal, signal);
    EXPECT_EQ(expectWhole(4)["args"]["unfinished"], true);
  }
}

TEST_P(EachFormat, IsWholeAfterASignalInTheProgramsOwnCode) {
  for (const int signal : {SIGINT, SIGTERM}) {
    EXPECT_EQ(run(bothFiles(), {"raise", std::to_string(signal)}).signal, signal);
    expectWhole(3);
  }
}

TEST_P(EachFormat, IsUntouchedByAForkedChild) {
  for (const std::string& signal : {std::to_string(0), std::to_string(SIGTERM)}) {
    EXPECT_EQ(run(bothFiles(), {"fork", signal}).out, "child: " + signal + "\n3\n");
    expectWhole(3);
  }
}

TEST_P(EachFormat, IsWholeAfterAnErrorInTheSimulation) {
  struct Bomb : sc_core::sc_module {
    SC_CTOR(Bomb) { SC_THREAD(run); }
    void run() {
      wait(2500, sc_core::SC_NS);
      SC_REPORT_ERROR("/test", "a mismatch");
    }
  };
  NativeHost host(loadConfig("g80"), Mode::Timed);
  const Bomb bomb("bomb");
  report::RunOptions options;
  options.traces.vcd = folder.path() / dump();
  options.traces.timeline = folder.path() / "t.json";
  Observers observers(host.gpu(), options, [] { return report::Verdicts(); });
  host.simulateWith([&](const sc_core::sc_time& duration) { observers.simulate(duration); });
  EXPECT_THROW(host.device(), SimulationError);
  EXPECT_TRUE(observers.finish());
  EXPECT_EQ(readDump(dump()).endTime, 2'500'000);
  EXPECT_FALSE(events("ph", "C").empty());
}

// A limit on the size of files stands in for the disk.
TEST_P(EachFormat, IsSetApartAndTheRunFailsWhenThereIsNoRoom) {
  folder.write(dump(), "from before");
  const char* limit = dump() == "w.fst" ? "--fsize=30000" : "--fsize=200000";
  Words command =
      commandFor({"--vcd", dump(), "--vcd-module", "clock", "--set", "host.call_ns=50000"});
  command.insert(command.begin(), {"env", "--ignore-signal=XFSZ", "prlimit", limit});
  const Outcome outcome = execute(command);
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(outcome.out, "3\n");
  EXPECT_THAT(outcome.err, HasSubstr(dump() + ": File too large"));
  EXPECT_EQ(readFile(folder.path() / dump()), "from before");
  const Vcd vcd = readDump(std::string("w.partial.") + GetParam());
  EXPECT_GT(vcd.endTime, 1'000'000);
  EXPECT_EQ(vcd[kClock].timesOf(1).size(), vcd.endTime * 575 / 1'000'000);
}

TEST_F(TraceFiles, ATimelineWithNoRoomIsStillJson) {
  Words command = commandFor({"--timeline", "t.json"});
  command.insert(command.begin(), {"env", "--ignore-signal=XFSZ", "prlimit", "--fsize=2000"});
  EXPECT_EQ(execute(command).status, 1);
  EXPECT_FALSE(std::filesystem::exists(folder.path() / "t.json"));
  EXPECT_TRUE(readJson("t.partial.json").at("traceEvents").is_array());
  EXPECT_THAT(run({"--timeline", "/dev/full"}).err, HasSubstr("/dev/full: No space left"));
}

TEST_F(TraceFiles, SignalsStayTheProgramsUnlessTheyWouldEndATracedRun) {
  EXPECT_EQ(run({}, {"look"}).out, "no handler\n3\n");
  EXPECT_EQ(run({"--timeline", "t.json"}, {"look"}).out, "a handler\n3\n");
  EXPECT_EQ(run({"--timeline", "t.json"}, {"handle", std::to_string(SIGINT)}).status, 0);
}

TEST_F(TraceFiles, TheLimitEndsTheFilesAndNotTheRun) {
  const Outcome outcome = run(
      {"--vcd", "w.vcd", "--vcd-module", kClock, "--timeline", "t.json", "--trace-limit", "5kB"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.out, "3\n");
  EXPECT_THAT(outcome.err, HasSubstr("w.vcd ends at"));
  EXPECT_THAT(outcome.err, HasSubstr("t.json ends at"));
  EXPECT_NEAR(sizeOf("w.vcd"), 5000, 20);
  EXPECT_GT(readDump("w.vcd").endTime, 0);
  EXPECT_LT(events("cat", "kernel").size(), 3);
}

TEST_F(TraceFiles, KernelsAreChosenByNameOrNumber) {
  const std::pair<Words, std::vector<bool>> cases[] = {
      {{"--vcd-kernel", "scale*"}, {true, false, true}},
      {{"--vcd-kernel", "shift", "--vcd-kernel", "3"}, {false, true, true}}};
  for (auto [options, isChosen] : cases) {
    options.insert(options.end(),
                   {"--vcd", "w.vcd", "--vcd-module", kClock, "--timeline", "t.json"});
    EXPECT_THAT(run(options).err, Not(HasSubstr("warning")));
    const std::vector<Json> kernels = events("cat", "kernel");
    double expected = 0;
    for (int i = 0; i < 3; ++i) expected += isChosen[i] * picosecondsOf(kernels.at(i)["dur"]);
    const Vcd vcd = readDump("w.vcd");
    const VcdSignal& clock = vcd[kClock];
    EXPECT_NEAR(clock.durationOf(0, vcd.endTime) + clock.durationOf(1, vcd.endTime), expected,
                2000);
    EXPECT_NEAR(clock.changes[0].time, picosecondsOf(kernels[isChosen[0] ? 0 : 1]["ts"]), 1000);
    EXPECT_NEAR(vcd.endTime, endOf(kernels[2]), 1000);
  }
}

TEST_F(TraceFiles, AWindowHasUnits) {
  EXPECT_EQ(
      run({"--vcd", "w.vcd", "--vcd-module", kClock, "--vcd-window", "1500ns:0.002ms"}).status, 0);
  const Vcd vcd = readDump("w.vcd");
  EXPECT_EQ(vcd.signals.size(), 1);
  EXPECT_EQ(vcd[kClock].changes[0].time, 1'500'000);
  EXPECT_EQ(vcd.endTime, 2'000'000);
}

TEST_P(EachFormat, ChoicesThatChoseNothingAreNamed) {
  const Outcome outcome = run({"--vcd", dump(), "--vcd-module", "{}%s", "--vcd-kernel", "4",
                               "--vcd-kernel", "shift", "--vcd-window", "1s:"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, HasSubstr("--vcd-module '{}%s' matches no signal"));
  EXPECT_THAT(outcome.err, HasSubstr("--vcd-kernel '4' matched no kernel in 3 launches"));
  EXPECT_THAT(outcome.err, HasSubstr("--vcd-window holds no chosen kernel"));
  EXPECT_THAT(outcome.err, Not(HasSubstr("'shift'")));
  EXPECT_EQ(readDump(dump()).signals.count("nothing_chosen"), 1);
}

TEST_F(TraceFiles, BadOptionsAreRefusedBeforeAnythingRuns) {
  std::filesystem::create_symlink("/dev/null", folder.path() / "null.fst");
  const std::pair<Words, const char*> cases[] = {
      {{"--vcd", "w.vcd", "--vcd-window", "5:6us"}, "'5' must be a number followed by"},
      {{"--vcd", "w.vcd", "--vcd-window", "5us"}, "FROM:TO"},
      {{"--vcd", "w.vcd", "--vcd-window", "2us:2000ns"}, "must end later"},
      {{"--vcd", "w.vcd", "--vcd-window", "nanus:"}, "out of range"},
      {{"--vcd", "w.vcd", "--vcd-kernel", "0"}, "counted from 1"},
      {{"--vcd", "w.vcd", "--vcd-module", ""}, "--vcd-module"},
      {{"--vcd", "w.vcd", "--trace-limit", "1e30GB"}, "out of range"},
      {{"--vcd", "w.vcd", "--trace-limit", "0MB"}, "--trace-limit"},
      {{"--vcd-kernel", "1"}, "requires --vcd"},
      {{"--trace-limit", "1MB"}, "requires --vcd or --timeline"},
      {{"--vcd", "nowhere/w.vcd"}, "cannot write nowhere/w.vcd"},
      {{"--timeline", "."}, "Is a directory"},
      {{"--vcd", "null.fst"}, "ordinary file"},
      {{"--stats", "t.json", "--timeline", "./t.json"}, "--stats and --timeline are the same file"},
      {{"--vcd", "w.vcd", "--timeline", "w.gtkw"}, "layout"}};
  for (const auto& [options, words] : cases) {
    const Words command = commandFor(options);
    expectRefusal({command.begin() + 1, command.end()}, {words});
  }
  folder.write("mine.cu", "int main() {}");
  expectRefusal({"run", "--vcd", "mine.cu", "mine.cu"}, {"--vcd and the program"});
  folder.write("chip.toml", "base = 'g80'");
  expectRefusal({"run", "--gpu", "chip.toml", "--stats", "chip.toml", "mine.cu"},
                {"--stats and --gpu"});
  folder.write("w.filters", "");
  expectRefusal({"run", "--vcd", "w.vcd", "mine.cu"}, {"w.filters", "Not a directory"});
  EXPECT_FALSE(std::filesystem::exists(folder.path() / "w.vcd"));
}

}  // namespace
}  // namespace warploom::test
