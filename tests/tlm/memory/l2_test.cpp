// The L2, the kinds of DRAM traffic and the CPU's share, in a whole memory system.
#include <gmock/gmock.h>

#include <deque>

#include "tests/tlm/memory/bench.hpp"

namespace warploom::test {
namespace {

using enum Counter;
using Settings = std::vector<std::string>;

constexpr std::uint64_t kBase = 4 << 20;

// One partition whose L2 is one set of four lines.
class SmallL2 {
 public:
  explicit SmallL2(const Settings& more = {}) : bench("mobile", with(more)) {}

  Job& submit(Kind kind, std::uint64_t offset, unsigned bytes, Traffic traffic = Traffic::Other) {
    Job& job = bench.frontEnd.submit(kind, kBase + offset, bytes);
    job.isPhysical = true;
    job.traffic = traffic;
    return job;
  }
  // Returns what was counted meanwhile.
  Counters run() {
    const Counters before = bench.memory.counters();
    sc_core::sc_start();
    return bench.memory.counters() - before;
  }
  Counters run(Kind kind, std::uint64_t offset, unsigned bytes, Traffic traffic = Traffic::Other) {
    submit(kind, offset, bytes, traffic);
    return run();
  }
  [[nodiscard]] const Job& last() const { return bench.frontEnd.responses.back(); }
  [[nodiscard]] Cycle latency() const { return last().answeredAt - last().sentAt; }

  // What the DRAM itself holds.
  std::uint8_t* cells() {
    bench.chip.mode = Mode::Fast;
    MemoryRequest request;
    request.reset(Kind::Read, kBase, 4);
    request.isPhysical = true;
    tlm::tlm_dmi dmi;
    EXPECT_TRUE(bench.frontEnd.port->get_direct_mem_ptr(request, dmi));
    return dmi.get_dmi_ptr() + kBase;
  }

  Bench bench;

 private:
  static Settings with(const Settings& more) {
    Settings settings{"memory.partitions=1", "l2.bytes=512", "l2.ways=4"};
    settings.insert(settings.end(), more.begin(), more.end());
    return settings;
  }
};

TEST(L2, FetchesOnlyTheSectorsThatItLacksAndEachOnce) {
  SmallL2 l2;
  l2.submit(Kind::Read, 36, 4);
  l2.submit(Kind::Read, 40, 4);
  Counters counted = l2.run();
  EXPECT_EQ(counted[DramReadBytes], 32);
  EXPECT_EQ(counted[L2Misses], 1);
  EXPECT_EQ(counted[L2Hits], 1);

  counted = l2.run(Kind::Read, 0, 128);
  EXPECT_EQ(counted[DramReadBytes], 96);
  EXPECT_EQ(counted[L2Misses], 3);
  EXPECT_EQ(counted[L2Hits], 1);
  EXPECT_EQ(l2.run(Kind::Read, 0, 128)[DramReadBytes], 0);
}

TEST(L2, AHitTakesItsLatencyAndAnAtomicTheAluToo) {
  SmallL2 near;
  SmallL2 far({"l2.latency=57", "memory.atomic_cycles=3"});
  for (SmallL2* l2 : {&near, &far, &near, &far}) l2->run(Kind::Read, 0, 32);
  EXPECT_EQ(far.latency() - near.latency(), 57 - near.bench.chip.config.l2.latency);

  const Cycle hit = far.latency();
  const Counters counted = far.run(Kind::Atomic, 0, 32);
  EXPECT_EQ(far.latency(), hit + 8 * 3);
  EXPECT_EQ(counted[DramReadBytes] + counted[DramWriteBytes], 0);
}

TEST(L2, WritesBackDirtySectorsAndFillsOnlyThosePartlyWritten) {
  SmallL2 l2;
  l2.bench.start();
  l2.bench.poke(kBase + 64, 0x1111'1111'2222'2222);
  l2.submit(Kind::Write, 0, 32).setWord(5);
  l2.submit(Kind::Write, 64, 4).setWord(6);
  l2.submit(Kind::Read, 0, 32);
  Counters counted = l2.run();
  EXPECT_EQ(counted[DramReadBytes] + counted[DramWriteBytes], 0);
  EXPECT_EQ(l2.last().word(), 5);
  EXPECT_EQ(l2.run(Kind::Read, 64, 8)[DramReadBytes], 32);
  EXPECT_EQ(l2.last().word(), 6);
  EXPECT_EQ(l2.last().data[4], 0x11);

  for (unsigned line = 1; line <= 4; ++line) l2.submit(Kind::Read, 128 * line, 4);
  EXPECT_EQ(l2.run()[DramWriteBytes], 64);
  EXPECT_EQ(l2.cells()[0], 5);
  EXPECT_EQ(l2.bench.peek(kBase + 64), 0x1111'1111'0000'0006);
}

TEST(L2, ReplacesByItsPolicy) {
  SmallL2 lru;
  SmallL2 fifo({"l2.replacement=fifo"});
  for (SmallL2* l2 : {&lru, &fifo}) {
    for (const unsigned line : {0, 1, 2, 3, 0, 4}) l2->run(Kind::Read, 128 * line, 4);
  }
  EXPECT_EQ(lru.run(Kind::Read, 0, 4)[L2Hits], 1);
  EXPECT_EQ(fifo.run(Kind::Read, 0, 4)[L2Misses], 1);
}

TEST(L2, HasABoundedNumberOfMissesUnderWay) {
  SmallL2 l2({"l2.misses=3", "dram.t_cl=1000"});
  for (unsigned line = 0; line < 10; ++line) l2.submit(Kind::Read, 128 * line, 32);
  sc_core::sc_start(l2.bench.chip.memory.edge(1000));
  EXPECT_EQ(l2.bench.memory.counters()[DramReadBytes], 3 * 32);
  l2.run();
  EXPECT_EQ(l2.bench.frontEnd.responses.size(), 10);
}

TEST(L2, AFramesWritesGoThroughAndOnlyBinsStay) {
  SmallL2 l2;
  EXPECT_EQ(l2.run(Kind::Write, 0, 128, Traffic::Colours)[DramColourBytes], 128);
  EXPECT_EQ(l2.run(Kind::Write, 128, 64, Traffic::Depths)[DramDepthBytes], 64);
  EXPECT_EQ(l2.run(Kind::Write, 256, 96, Traffic::Bins)[DramBinBytes], 96);
  EXPECT_EQ(l2.run(Kind::Read, 0, 128, Traffic::Colours)[DramColourBytes], 128);
  EXPECT_EQ(l2.run(Kind::Read, 128, 64, Traffic::Depths)[DramDepthBytes], 64);
  EXPECT_EQ(l2.run(Kind::Read, 256, 96, Traffic::Bins)[DramReadBytes], 0);
  for (unsigned line = 3; line < 8; ++line) l2.submit(Kind::Read, 128 * line, 4);
  EXPECT_EQ(l2.run()[DramWriteBytes], 0);
}

TEST(L2, UntimedCallsSeeAndUpdateIt) {
  SmallL2 l2;
  l2.bench.start();
  l2.bench.mapLargePages(0, kBase, 2 << 20);
  l2.bench.timed(Kind::Write, 0, 7);
  EXPECT_EQ(l2.bench.peek(kBase), 7);
  EXPECT_EQ(l2.bench.blocking(Kind::Atomic, 0, 2).word(), 7);
  EXPECT_EQ(l2.bench.timed(Kind::Read, 0).word(), 9);
  l2.bench.poke(kBase, 11);
  EXPECT_EQ(l2.bench.timed(Kind::Atomic, 0, 1).word(), 11);
  EXPECT_EQ(l2.bench.blocking(Kind::Read, 0).word(), 12);
}

// Sixteen lines are written, and the write-backs of twelve still wait for a slow DRAM.
void leaveWriteBacksUnderWay(SmallL2& l2) {
  for (unsigned line = 0; line < 16; ++line)
    l2.submit(Kind::Write, 128 * line, 4).setWord(1 + line);
  sc_core::sc_start(l2.bench.chip.core.edge(300));
  ASSERT_EQ(l2.bench.frontEnd.responses.size(), 16);
  ASSERT_EQ(l2.bench.memory.counters()[DramWriteBytes], 0);
}

TEST(L2, DebugCallsReachWriteBacksUnderWay) {
  SmallL2 l2({"clock.memory_mhz=10"});
  leaveWriteBacksUnderWay(l2);
  EXPECT_EQ(l2.bench.peek(kBase + 128), 2);
  l2.bench.poke(kBase, 77);
  l2.run();
  EXPECT_EQ(l2.cells()[0], 77);
}

TEST(L2, LeavesNothingStaleOrUnwrittenForFastMode) {
  SmallL2 l2({"clock.memory_mhz=10"});
  leaveWriteBacksUnderWay(l2);
  std::uint8_t* cells = l2.cells();
  l2.bench.memory.emptyL2s();
  for (unsigned line = 0; line < 16; ++line) {
    EXPECT_EQ(cells[128 * line], 1 + line);
    cells[128 * line] = 100 + line;
  }
  l2.submit(Kind::Write, 4096, 4).setWord(8);
  const Counters counted = l2.run();
  EXPECT_EQ(counted[L2Hits] + counted[L2Misses], 0);
  EXPECT_EQ(cells[4096], 8);

  l2.bench.chip.mode = Mode::Timed;
  for (unsigned line = 16; line-- > 0;) {
    l2.run(Kind::Read, 128 * line, 4);
    EXPECT_EQ(l2.last().word(), 100 + line);
  }
}

TEST(L2, ServesTheMissesOfATextureL2) {
  SmallL2 l2({"texture_l2.bytes=2048"});
  l2.submit(Kind::Write, 0, 64).setWord(3);
  for (int i = 0; i < 2; ++i) l2.submit(Kind::Read, 0, 64).isForTexture = true;
  const Counters counted = l2.run();
  EXPECT_EQ(counted[TextureL2Hits], 1);
  EXPECT_EQ(counted[L2Hits], 2);
  EXPECT_EQ(counted[DramReadBytes], 0);
  EXPECT_EQ(l2.last().word(), 3);
}

TEST(DramTraffic, KindsCountWholeBursts) {
  SmallL2 with({"dram.bus_bits=32"});
  SmallL2 without({"dram.bus_bits=32", "l2.bytes=0"});
  for (SmallL2* each : {&with, &without}) {
    each->submit(Kind::Read, 0, 64).isForTexture = true;
    each->submit(Kind::Read, 128 + 60, 8, Traffic::Vertices);
    each->submit(Kind::Write, 256, 4, Traffic::Colours);
    const Counters counted = each->run();
    EXPECT_EQ(counted[DramTextureBytes], 64);
    EXPECT_EQ(counted[DramVertexBytes], 128);
    EXPECT_EQ(counted[DramReadBytes], 64 + 128);
    EXPECT_EQ(counted[DramColourBytes], 64);
    EXPECT_EQ(counted[DramWriteBytes], 64);
  }
}

TEST(CpuTraffic, ComesAtItsRateOnlyWhileItRunsAndChangesNoData) {
  SmallL2 l2({"host.dram_gb_per_s=2", "memory.megabytes=16"});
  l2.bench.start();
  std::uint8_t* cells = l2.cells() - kBase;
  std::fill_n(cells, 16 << 20, 0x5a);
  EXPECT_EQ(l2.run()[DramCpuBytes], 0);
  l2.bench.memory.runCpuTraffic(true);
  sc_core::sc_start(200, sc_core::SC_US);
  l2.bench.memory.runCpuTraffic(false);
  sc_core::sc_start(2, sc_core::SC_US);
  EXPECT_FALSE(sc_core::sc_pending_activity());
  const Counters counted = l2.bench.memory.counters();
  EXPECT_NEAR(counted[DramCpuBytes], 400'000, 4'000);
  EXPECT_EQ(counted[DramCpuBytes], counted[DramReadBytes] + counted[DramWriteBytes]);
  EXPECT_NEAR(counted[DramWriteBytes], 400'000 / 3.0, 20'000);
  EXPECT_EQ(std::count(cells, cells + (16 << 20), 0x5a), 16 << 20);
}

TEST(CpuTraffic, LetsEventsRunOutUnderAHungGpu) {
  SmallL2 l2({"host.dram_gb_per_s=0.1"});
  l2.bench.start();
  l2.bench.memory.runCpuTraffic(true);
  sc_core::sc_start(2, sc_core::SC_MS);
  EXPECT_FALSE(sc_core::sc_pending_activity());
  EXPECT_NEAR(l2.bench.memory.counters()[DramCpuBytes], 100'000, 64);
  EXPECT_NEAR(l2.run(Kind::Read, 0, 4)[DramCpuBytes], 100'000, 64);
}

TEST(CpuTraffic, TakesBandwidthFromTheGpuButCannotStarveIt) {
  constexpr double kPeak = 68.256;
  std::deque<Bench> benches;
  for (const std::string rate : {"0", "20", "10000"})
    benches.emplace_back("mobile", Settings{"host.dram_gb_per_s=" + rate});
  std::vector<double> left;
  for (Bench& bench : benches) {
    bench.start();
    bench.memory.runCpuTraffic(true);
    const Stream stream(bench, {.bytes = 1 << 20, .writes = false});
    sc_core::sc_start(100, sc_core::SC_US);
    bench.memory.runCpuTraffic(false);
    sc_core::sc_start(2, sc_core::SC_US);
    EXPECT_FALSE(sc_core::sc_pending_activity());
    EXPECT_LT(bench.memory.counters()[DramCpuBytes], kPeak * 102'000);
    left.push_back(stream.gigabytesPerSecond());
  }
  EXPECT_THAT(left[0], testing::AllOf(testing::Gt(0.8 * kPeak), testing::Lt(kPeak)));
  EXPECT_LT(left[1], left[0] - 15);
  EXPECT_LT(left[2], left[1]);
}

}  // namespace
}  // namespace warploom::test
