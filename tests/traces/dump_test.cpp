#include "traces/dump.hpp"

#include <array>
#include <optional>
#include <random>

#include "tests/traces/converters.hpp"
#include "traces/event_file.hpp"

namespace warploom::test {
namespace {

using sc_core::sc_time;
using testing::ElementsAre;
using Change = VcdChange;

sc_time ps(std::uint64_t picoseconds) {
  return sc_time::from_value(picoseconds);
}

void runUntil(std::uint64_t picoseconds) {
  sc_core::sc_start(ps(picoseconds) - sc_core::sc_time_stamp());
}

class DumpTest : public ConvertingTest, public testing::WithParamInterface<const char*> {
 protected:
  Dump& open(DumpOptions options = {}) {
    options.path = folder.path() / name();
    return dump_.emplace(std::move(options));
  }
  Vcd closeAt(std::uint64_t picoseconds) {
    runUntil(picoseconds);
    dump_->close();
    return readDump(name());
  }
  [[nodiscard]] static std::string name() { return std::string("dump.") + GetParam(); }

 private:
  std::optional<Dump> dump_;
};

INSTANTIATE_TEST_SUITE_P(, DumpTest, testing::Values("vcd", "fst"),
                         [](const auto& each) { return std::string(each.param); });

TEST_P(DumpTest, SortsChangesAndWritesOnlyThose) {
  Dump& dump = open();
  const Signal a = dump.bits("top.left.a", 4, 9);
  const Signal state = dump.enumeration("top.right.state", {"idle", "read", "write"});
  const Signal flag = dump.bits("top.left.flag", 1);
  dump.set(a, 3, ps(50));
  dump.set(a, 0x12, ps(20));  // too wide
  dump.set(a, 2, ps(30));     // no change
  runUntil(10);
  dump.set(state, 1);
  dump.set(state, 2);
  dump.set(flag, 1);
  dump.set(flag, 0);  // a glitch
  runUntil(40);
  dump.set(flag, 1, ps(5));   // too late
  dump.set(flag, 0, ps(70));  // after the end

  const Vcd vcd = closeAt(60);
  EXPECT_EQ(vcd.timescale, "1ps");
  EXPECT_EQ(vcd.endTime, 60);
  EXPECT_THAT(vcd["top.left.a"].changes,
              ElementsAre(Change{0, "1001"}, Change{20, "0010"}, Change{50, "0011"}));
  EXPECT_THAT(vcd["top.right.state"].changes, ElementsAre(Change{0, "00"}, Change{10, "10"}));
  EXPECT_THAT(vcd["top.left.flag"].changes, ElementsAre(Change{0, "0"}, Change{40, "1"}));
}

TEST_P(DumpTest, KeepsEveryBitOfAWideSignal) {
  Dump& dump = open();
  const Signal wide = dump.bits("top.wide", 70);
  dump.set(wide, std::array<std::uint32_t, 3>{1, 0x8000'0000, 0xffff'ffe1}, ps(10));
  dump.set(wide, 2, ps(20));
  EXPECT_THAT(closeAt(30)["top.wide"].changes,
              ElementsAre(Change{0, std::string(70, '0')},
                          Change{10, "1000011" + std::string(62, '0') + "1"},
                          Change{20, std::string(68, '0') + "10"}));
}

TEST_P(DumpTest, APulseNeverEndsItsSuccessor) {
  Dump& dump = open();
  const Signal bus = dump.bits("top.bus", 2, 3);
  dump.pulse(bus, 2, ps(20), ps(40));
  dump.pulse(bus, 1, ps(10), ps(20));
  dump.pulse(bus, 0, ps(30), ps(50));
  EXPECT_THAT(closeAt(60)["top.bus"].changes,
              ElementsAre(Change{0, "11"}, Change{10, "01"}, Change{20, "10"}, Change{30, "00"},
                          Change{50, "11"}));
}

TEST_P(DumpTest, TellsManySignalsApart) {
  Dump& dump = open();
  for (unsigned i = 0; i < 9000; ++i) dump.bits("top.s" + std::to_string(i), 14, i);
  const Vcd vcd = closeAt(10);
  for (unsigned i = 0; i < 9000; ++i) ASSERT_EQ(vcd["top.s" + std::to_string(i)].at(0).value(), i);
}

TEST_P(DumpTest, ClockEdgesFollowTheFrequencyWithoutDrift) {
  constexpr std::uint64_t kStart = 1'000'000'000'000;  // a second: too many edges to go through
  constexpr std::uint64_t kMicrosecond = 1'000'000;
  Dump& dump = open({.path = "", .modules = {}, .from = kStart - 1});
  dump.clock("top.1350", ClockDomain(1350));
  dump.clock("top.575", ClockDomain(575));
  EXPECT_FALSE(sc_core::sc_pending_activity());

  const Vcd vcd = closeAt(kStart + kMicrosecond - 1);
  for (const unsigned megahertz : {1350, 575}) {
    const VcdSignal& clock = vcd["top." + std::to_string(megahertz)];
    const std::vector<std::uint64_t> rises = clock.timesOf(1);
    const std::vector<std::uint64_t> falls = clock.timesOf(0);
    ASSERT_EQ(rises.size(), megahertz);
    ASSERT_EQ(falls.size(), megahertz);
    for (unsigned n = 0; n < megahertz; ++n) {
      ASSERT_EQ(rises[n] - kStart, (n * kMicrosecond + megahertz - 1) / megahertz);
      ASSERT_NEAR(falls[n] - kStart, (n + 0.5) * kMicrosecond / megahertz, 1.5);
    }
  }
}

TEST_P(DumpTest, PatternsMatchWholePartsOfPaths) {
  Dump& dump = open({.path = "", .modules = {"sm1", "tpc*.lsu", "bank[23]", "sm"}});
  for (const char* path : {"g.sm1.pc", "g.tpc0.sm1.sp.busy", "g.tpc3.lsu.busy", "g.bank2"}) {
    EXPECT_TRUE(dump.bits(path, 1)) << path;
  }
  for (const char* path : {"g.sm10.pc", "g.xsm1.pc", "g.tpc0.sm0.lsu.busy", "g.bank1"}) {
    const Signal absent = dump.bits(path, 1);
    EXPECT_FALSE(absent) << path;
    dump.set(absent, 1);
  }
  EXPECT_THAT(dump.unmatchedModules(), ElementsAre("sm"));
  EXPECT_EQ(closeAt(10).signals.size(), 4);
}

TEST_P(DumpTest, RecordsWhileEnabledInsideTheWindow) {
  Dump& dump = open({.path = "", .modules = {}, .from = 25, .until = 85});
  const Signal tens = dump.bits("top.tens", 4);
  for (unsigned i = 1; i < 10; ++i) dump.set(tens, i, ps(10 * i));
  dump.enable(false);
  runUntil(15);
  dump.enable(true);
  runUntil(40);
  dump.enable(false);
  runUntil(75);
  dump.enable(true);
  EXPECT_THAT(
      closeAt(100)["top.tens"].changes,
      ElementsAre(Change{25, "0010"}, Change{30, "0011"}, Change{40, "0100"}, Change{41, "xxxx"},
                  Change{75, "0111"}, Change{80, "1000"}, Change{85, "xxxx"}));
  EXPECT_TRUE(dump.hasRecorded());
}

TEST_P(DumpTest, IsReadableThoughNothingWasRecorded) {
  Dump& dump = open();
  dump.clock("top.clock", ClockDomain(1000));
  dump.enable(false);
  EXPECT_THAT(closeAt(5000)["top.clock"].changes, ElementsAre(Change{0, "x"}));
  EXPECT_FALSE(dump.hasRecorded());
}

TEST_P(DumpTest, EndsAtItsLimitWithAllThatCameBefore) {
  constexpr std::uint64_t kLimit = 50'000;
  Dump& dump = open({.path = "", .modules = {}, .limitBytes = kLimit});
  const Signal noise = dump.bits("top.noise", 32);
  std::mt19937 random;
  for (unsigned time = 0; time < 30'000; ++time) dump.set(noise, random(), ps(time));

  const Vcd vcd = closeAt(30'000);
  EXPECT_NEAR(sizeOf(name()), kLimit, kLimit / 20.0);
  EXPECT_EQ(dump.limitReachedAt(), vcd.endTime);
  random.seed();
  for (unsigned time = 0; time <= vcd.endTime; ++time) {
    ASSERT_EQ(vcd["top.noise"].at(time).value(), random());
  }
}

TEST_P(DumpTest, SaysWhichFileCannotBeMade) {
  const std::string path = folder.path() / "no folder" / name();
  EXPECT_THAT([&] { Dump({.path = path, .modules = {}}); },
              testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr(path)));
}

TEST(EventFile, KeepsNamesAsText) {
  const ScratchFolder folder;
  EventFile file(folder.path() / "events.json");
  file.slice({1, 2}, "kernel", "a\"\\{}%s\n\xff", 1005, 3000, "");
  file.close();
  EXPECT_THAT(readFile(folder.path() / "events.json"),
              testing::HasSubstr(R"("name":"a\"\\{}%s\n)"
                                 "\uFFFD"
                                 R"(","ts":1.005,"dur":1.995,)"));
}

}  // namespace
}  // namespace warploom::test
