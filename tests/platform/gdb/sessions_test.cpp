// The real gdb, in batch mode, against `warploom boot --gdb 0`.
#include <gmock/gmock.h>

#include <optional>

#include "tests/platform/gdb/process.hpp"
#include "tests/support/scratch_folder.hpp"

namespace warploom::test {
namespace {

using testing::HasSubstr;
using testing::Not;
using Words = std::vector<std::string>;

class GdbSession : public testing::Test {
 protected:
  void boot(Words options = {}) {
    options.insert(options.begin(), {WARPLOOM_COMMAND, "boot", firmware, "--gdb", "0"});
    board.emplace(options);
    board->awaitOutput("'\n");
    const std::string& text = board->output();
    const std::size_t start = text.find("target remote 127.0.0.1:");
    connect = text.substr(start, text.rfind('\'') - start);
  }

  void startGdb(const Words& commands) {
    if (!board) boot();
    Words words{WARPLOOM_GDB, "-batch", "-nx", firmware, "-ex", connect};
    for (const std::string& command : commands) words.insert(words.end(), {"-ex", command});
    gdb.emplace(words);
  }

  // Chooses the firmware's course at main, and lets it go until it stops. Then come the commands.
  void startScenario(const std::string& name, Words commands) {
    commands.insert(commands.begin(), {"tbreak main", "continue", "break reached",
                                       "set var scenario = " + name, "continue"});
    startGdb(commands);
  }

  void interruptAt(const std::string& line) {
    board->awaitOutput(line);
    gdb->signal(SIGINT);
  }

  // Each pattern must match after the one before.
  void expectTranscript(const Words& patterns) {
    gdb->awaitEnd();
    std::string all;
    for (const std::string& pattern : patterns) {
      all += pattern;
      ASSERT_THAT(gdb->output(), testing::ContainsRegex(all)) << "no " << pattern;
      all += ".*";
    }
  }

  void expectOneTimeTwice() {
    Words times;
    std::istringstream lines(gdb->output());
    for (std::string line; std::getline(lines, line);) {
      if (line.ends_with(" us")) times.push_back(line);
    }
    ASSERT_EQ(times.size(), 2U);
    EXPECT_GT(std::stod(times[0]), 0);
    EXPECT_EQ(times[0], times[1]);
  }

  void expectKilled() {
    EXPECT_EQ(board->awaitEnd(), 1);
    EXPECT_THAT(board->output(), HasSubstr("gdb has killed the run"));
    EXPECT_THAT(board->output(), Not(HasSubstr("total")));
  }

  std::string firmware = WARPLOOM_DEBUGGEE;
  std::optional<Process> board;
  std::optional<Process> gdb;
  std::string connect;
};

TEST_F(GdbSession, BreaksStepsAndHearsOfTheExit) {
  startGdb({"print $pc == _start", "print $minstret", "stepi", "print $minstret", "break add",
            "continue", "continue", "backtrace", "next", "print total", "delete", "hbreak exit",
            "continue", "continue"});
  expectTranscript({"[$]1 = 1\n[$]2 = 0\n", "[$]3 = 1\n", "add .amount=1.", "add .amount=2.",
                    "#1 [^\n]* in main", "[$]4 = 3\n", "Hardware assisted breakpoint 2",
                    "Breakpoint 2, [^\n]*exit", "exited with code 012"});
  EXPECT_THAT(gdb->output(), Not(HasSubstr("warning")));
  EXPECT_EQ(board->awaitEnd(), 1 + 2 + 3 + 4);
}

TEST_F(GdbSession, WatchesWritesReadsAndBoth) {
  startGdb({"tbreak main", "continue", "watch total", "continue", "continue", "delete",
            "rwatch limit", "continue", "delete", "awatch total", "continue", "continue", "kill"});
  expectTranscript({"Hardware watchpoint 2: total\n\nOld value = 0\nNew value = 1\nadd",
                    "Old value = 1\nNew value = 3\n", "read watchpoint 3: limit\n\nValue = 4\n",
                    "watchpoint 4: total\n\nValue = 3\n", "Old value = 3\nNew value = 6\n"});
  expectKilled();
}

TEST_F(GdbSession, ChangesRegistersAndMemory) {
  startGdb({"tbreak main", "continue", "print/x $misa", "set $mscratch = 0x1234",
            "set $mhartid = 1", "print *(int*)0", "set var total = 20", "print add(5)", "stepi",
            "print/x $mscratch", "tbreak *add", "continue", "set $a0 = 11", "continue"});
  // misa: 32 bits, and the letters A, C, I and M.
  expectTranscript({"[$]1 = 0x40001105\n", "Could not write register \"mhartid\"",
                    "Cannot access memory at address 0x0", "= 0x1234\n"});
  EXPECT_EQ(board->awaitEnd(), 20 + 5 + 11 + 2 + 3 + 4);
}

TEST_F(GdbSession, LoadsTheProgramAnew) {
  startGdb({"tbreak exit", "continue", "set var *(int*)&limit = 2", "set var *(int*)add = 0",
            "load", "continue"});
  expectTranscript({"Loading section .text", "exited with code 012"});
  EXPECT_EQ(board->awaitEnd(), 10);
  EXPECT_THAT(board->output(), HasSubstr("total 10\ntotal 10\n"));
}

TEST_F(GdbSession, TheRunGoesOnAfterDetaching) {
  startGdb({"break add", "continue", "detach"});
  expectTranscript({"detached"});
  EXPECT_EQ(board->awaitEnd(), 10);
}

TEST_F(GdbSession, TheRunGoesOnWithoutItsBreakpointsIfGdbDies) {
  startGdb({"set breakpoint always-inserted on", "break add", "continue", "shell kill -9 $PPID"});
  EXPECT_EQ(gdb->awaitEnd(), -1);
  EXPECT_EQ(board->awaitEnd(), 10);
  EXPECT_THAT(board->output(), HasSubstr("the connection to gdb was lost"));
}

TEST_F(GdbSession, ASleeperWhoseGdbDiesEndsTheRun) {
  startScenario("SLEEP", {});
  board->awaitOutput("sleeping\n");
  gdb.reset();
  EXPECT_GT(board->awaitEnd(), 0);
  EXPECT_THAT(board->output(), HasSubstr("the connection to gdb was lost"));
}

TEST_F(GdbSession, ABusyPortIsAnError) {
  boot();
  const std::string port = connect.substr(connect.find(':') + 1);
  Process second({WARPLOOM_COMMAND, "boot", firmware, "--gdb", port});
  EXPECT_EQ(second.awaitEnd(), 2);
  EXPECT_THAT(second.output(), HasSubstr("warploom: error: cannot listen for gdb on 127.0.0.1:" +
                                         port + ": Address already in use"));
}

TEST_F(GdbSession, MalformedPacketsLeaveTheSessionWhole) {
  startGdb({"maintenance packet m,", "maintenance packet G00", "monitor nonsense", "continue"});
  expectTranscript({"\"E16\"", "\"E16\"", "no monitor command 'nonsense'", "monitor channels",
                    "exited with code 012"});
}

TEST_F(GdbSession, ControlCStopsALoop) {
  startScenario("SPIN", {"backtrace"});
  interruptAt("spinning\n");
  expectTranscript({"received signal SIGINT", "spin \\(\\)"});
  expectKilled();
}

TEST_F(GdbSession, ControlCWakesTheCpuAndTimeStandsStill) {
  startScenario("SLEEP", {"x/i $pc - 4", "monitor time", "backtrace", "monitor time"});
  interruptAt("sleeping\n");
  expectTranscript({"received signal SIGINT", "wfi\n", "doze"});
  expectOneTimeTwice();
  expectKilled();
}

TEST_F(GdbSession, ATrapWithoutAHandlerStopsBeforeItEndsTheRun) {
  startScenario("CRASH", {"x/i $pc", "continue"});
  expectTranscript(
      {"illegal instruction", "received signal SIGABRT", "crash", "unimp", "exited with code"});
  EXPECT_GT(board->awaitEnd(), 0);
}

TEST_F(GdbSession, ASignalEndsATracedRunThatWaitsForGdb) {
  const ScratchFolder folder;
  boot({"--vcd", folder.path() / "run.vcd"});
  board->signal(SIGTERM);
  EXPECT_EQ(board->awaitEnd(), -1);
  EXPECT_THAT(readFile(folder.path() / "run.vcd"), HasSubstr("$enddefinitions"));
}

TEST_F(GdbSession, TheLaddersHungKernelIsGoneAfterItsReset) {
  firmware = WARPLOOM_LADDER "/timeout.elf";
  startGdb({"tbreak puts", "continue", "break wlReset", "continue", "monitor channels",
            "monitor warps", "finish", "monitor channels", "monitor warps", "continue"});
  expectTranscript({"\n0 +busy", "\n +0 +0 +.0, 0, 0. +0x00000001 ", "\n0 +idle",
                    "No warp is running", "exited normally"});
  EXPECT_EQ(board->awaitEnd(), 0);
}

TEST_F(GdbSession, TheLaddersFaultIsRememberedAtItsExit) {
  firmware = WARPLOOM_LADDER "/fault.elf";
  startGdb({"break exit", "continue", "monitor fault"});
  expectTranscript({"unmapped address, writing 0x200010", "block .16, 0, 0.", "cleared since"});
}

// A slow shader clock keeps the vertex warp on its SM until the firmware gives up waiting.
TEST_F(GdbSession, AShadersWarpIsSeenInTheLaddersFrame) {
  firmware = WARPLOOM_LADDER "/triangle.elf";
  boot({"--set", "clock.shader_mhz=1"});
  startGdb({"break wlRender", "continue", "set var gpu.timeoutMicroseconds = 100", "break exit",
            "continue", "monitor channels", "monitor warps", "monitor fault"});
  expectTranscript({"\n0 +busy", "\n +0 +0 +draw 0 vert +0x00000007 ", "No fault"});
}

class GdbOnTheGpu : public GdbSession, public testing::WithParamInterface<const char*> {
  void SetUp() override { boot({"--mode", GetParam()}); }
};

TEST_P(GdbOnTheGpu, ControlCShowsAHungKernel) {
  startScenario("HANG", {"monitor channels", "monitor warps", "monitor fault"});
  interruptAt("hanging\n");
  const std::string spinner = " +0x0000000f +[a-z ]+ 0x[0-9a-f]+ +[@a-z][^\n]+\n";
  const std::string waiter = " +0xffffffff +barrier 0 +0x[0-9a-f]+ [^\n]+\n";
  expectTranscript({"received signal SIGINT", "\n0 +busy +0x8[0-9a-f]{7} +16384 ", "\n1 +stopped",
                    "next instruction\n +0 +0 +.0, 0, 0." + spinner + " +0 +1 +.0, 0, 0." + waiter +
                        " +[0-9]+ +0 +.1, 0, 0." + spinner + " +[0-9]+ +1 +.1, 0, 0." + waiter +
                        "No fault"});
  expectKilled();
}

TEST_P(GdbOnTheGpu, APageFaultIsToldBeforeAndAfterRecovery) {
  startScenario("FAULT", {"monitor channels", "monitor fault", "continue", "monitor channels",
                          "monitor fault", "monitor warps"});
  const std::string fault =
      "Channel 0: access to an unmapped address, writing 0x7000010, in a LAUNCH packet\n"
      "  SM [0-9]+, block .1, 0, 0., thread 37, pc 0x[0-9a-f]+\n";
  expectTranscript({"\n0 +faulted", fault + "\n", "\n0 +idle", fault + "  It has been cleared",
                    "No warp is running"});
}

TEST_P(GdbOnTheGpu, RegistersAndTheWindowAreMemoryWithoutSideEffects) {
  startScenario("FAULT", {"set $registers = (unsigned*)gpu.pci.bars[0].address",
                          "set $window = (unsigned*)gpu.pci.bars[1].address", "monitor time",
                          "print/x *$registers@2", "x/c $registers", "set $registers[0x400] = 0",
                          "set $window[5] = 0xfeed", "print/x $window[5]", "monitor time",
                          "monitor channels"});
  expectTranscript({"[$]1 = .0x574c4f4d, 0x1.\n", "'M'", "Cannot access memory", "[$]2 = 0xfeed\n",
                    "\n0 +faulted"});
  expectOneTimeTwice();
}

INSTANTIATE_TEST_SUITE_P(Modes, GdbOnTheGpu, testing::Values("timed", "fast"));

}  // namespace
}  // namespace warploom::test
