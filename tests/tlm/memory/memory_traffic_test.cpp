// The whole memory system under load.
#include <gmock/gmock.h>

#include <cstring>
#include <deque>
#include <numeric>
#include <random>

#include "tests/tlm/memory/bench.hpp"

namespace warploom::test {
namespace {

using testing::AllOf;
using testing::Ge;
using testing::Le;

// Each TPC reads, writes and updates bytes of its own, spread over a few pages, and knows from a
// model on the host what every response must hold. All of them also draw tickets from one counter.
class RandomTraffic {
 public:
  RandomTraffic(Bench& bench, unsigned requestsPerTpc) : bench_(bench) {
    for (unsigned page = 0; page <= kPages; ++page) {
      bench.map(page * 4096, (3 + page * 5) << 20, WL_SMALL_PAGE_LEVEL);
    }
    for (unsigned tpc = 0; tpc < bench.tpcs.size(); ++tpc) {
      bench.tpcs[tpc].responseInterval = 1 + tpc % 3 * 10;
      bench.tpcs[tpc].onResponse = [this](const Job& job) { check(job); };
      for (unsigned i = 0; i < requestsPerTpc; ++i) submit(tpc);
    }
  }

  void expectComplete() {
    EXPECT_EQ(std::ranges::count(answeredAt, kNever), 0);
    std::vector<std::uint32_t> expected(tickets_.size());
    std::iota(expected.begin(), expected.end(), 0);
    EXPECT_FALSE(tickets_.empty());
    std::ranges::sort(tickets_);
    EXPECT_EQ(tickets_, expected);
  }

  std::vector<Cycle> answeredAt;

 private:
  static constexpr unsigned kPages = 6;
  static constexpr std::uint64_t kCounter = kPages * 4096;
  static constexpr std::uint64_t kUnmapped = 1 << 30;

  struct Expectation {
    std::uint64_t address;
    MemoryRequest::Bytes data;
  };

  unsigned below(unsigned bound) { return random_() % bound; }

  void submit(unsigned tpc) {
    const unsigned choice = below(40);
    const unsigned bytes = 8U << below(5);
    const unsigned offset = below(256 / bytes) * bytes;
    const unsigned own = below(kPages) * 4096 + tpc * 256 + offset;
    const std::uint64_t address = choice == 0 ? kUnmapped : choice == 1 ? kCounter : own;
    const Kind kind = choice < 8 ? Kind::Atomic : choice < 24 ? Kind::Write : Kind::Read;
    Job& job =
        bench_.tpcs[tpc].submit(kind, address, address == own ? bytes : 4, expectations_.size());
    job.atomic = isa::Atomic::Add;
    job.type = isa::Type::U32;
    job.setWord(1);
    job.traffic = static_cast<Traffic>(answeredAt.size() % 5);
    answeredAt.push_back(kNever);
    MemoryRequest::Bytes& expected = expectations_.emplace_back(Expectation{address, {}}).data;
    if (address != own) return;

    for (unsigned i = 0; i < bytes; ++i) job.data[i] = expected[i] = random_();
    if (kind == Kind::Read) std::memcpy(expected.data(), &model_[own], bytes);
    if (kind == Kind::Write) modelWrite(job);
    if (kind == Kind::Atomic && below(2) == 0)
      modelAtomic<std::uint32_t>(job, expected);
    else if (kind == Kind::Atomic)
      modelAtomic<std::uint64_t>(job, expected);
  }

  void modelWrite(Job& job) {
    const bool isPartial = below(2) == 0;
    for (unsigned i = 0; i < job.bytes; ++i) {
      if (isPartial && below(4) != 0) job.enables[i] = 0;
      if (job.enables[i] != 0) model_[job.address + i] = job.data[i];
    }
  }

  template <class Word>
  void modelAtomic(Job& job, MemoryRequest::Bytes& expected) {
    job.type = sizeof(Word) == 4 ? isa::Type::U32 : isa::Type::U64;
    job.atomic = below(2) == 0 ? isa::Atomic::Add : isa::Atomic::Cas;
    for (unsigned at = 0; at < job.bytes; at += sizeof(Word)) {
      if (below(3) == 0) {
        std::fill_n(&job.enables[at], sizeof(Word), 0);
        continue;
      }
      Word old = 0;
      std::memcpy(&old, &model_[job.address + at], sizeof old);
      const Word operand = below(2) == 0 ? old : random_();
      const Word swap = random_();
      const Word ifCas = old == operand ? swap : old;
      const Word result = job.atomic == isa::Atomic::Add ? old + operand : ifCas;
      std::memcpy(&job.data[at], &operand, sizeof old);
      std::memcpy(&job.swap[at], &swap, sizeof old);
      std::memcpy(&expected[at], &old, sizeof old);
      std::memcpy(&model_[job.address + at], &result, sizeof old);
    }
  }

  void check(const Job& job) {
    const auto& [address, data] = expectations_.at(job.tag);
    answeredAt[job.tag] = job.answeredAt;
    ASSERT_EQ(job.fault, address == kUnmapped ? isa::FaultKind::Unmapped : isa::FaultKind::None);
    if (address == kCounter) tickets_.push_back(job.word());
    if (address >= kCounter) return;
    ASSERT_EQ(std::memcmp(job.data.data(), data.data(), job.bytes), 0) << "request " << job.tag;
  }

  Bench& bench_;
  std::mt19937_64 random_{2008};
  std::vector<std::uint8_t> model_ = std::vector<std::uint8_t>(kCounter);
  std::vector<Expectation> expectations_;
  std::vector<std::uint32_t> tickets_;
};

using Settings = std::vector<std::string>;

class MemoryVariant : public testing::TestWithParam<Settings> {};

INSTANTIATE_TEST_SUITE_P(
    Shapes, MemoryVariant,
    testing::Values(Settings{},
                    Settings{"spa.tpcs=5", "memory.partitions=3", "dram.banks=5",
                             "mmu.tlb_entries=5", "dram.t_refi=300", "dram.burst_length=2"},
                    Settings{"memory.address_map=hashed", "memory.partitions=7"},
                    // Edges that always coincide, and queues that are always full.
                    Settings{"clock.core_mhz=1000", "clock.shader_mhz=1000",
                             "clock.memory_mhz=1000", "clock.synchroniser_cycles=0",
                             "mmu.latency=1", "crossbar.latency=1", "crossbar.queue=1",
                             "crossbar.port_bytes=12", "memory.partition_latency=1",
                             "memory.partition_requests=2", "dram.queue=1"},
                    Settings{"dram.scheduler=fcfs", "clock.memory_mhz=211", "dram.queue=2",
                             "memory.partitions=2"},
                    // An L2 that keeps everything, and two that keep evicting.
                    Settings{"l2.bytes=65536"},
                    Settings{"l2.bytes=512", "l2.ways=2", "l2.misses=3", "memory.partitions=2",
                             "memory.partition_requests=8"},
                    Settings{"l2.bytes=1024", "l2.line_bytes=512", "l2.ways=1", "l2.latency=1",
                             "memory.address_map=hashed", "memory.shared_with_cpu=true",
                             "host.dram_gb_per_s=30"}));

TEST_P(MemoryVariant, RandomTrafficMatchesTheHostsModel) {
  Bench bench("g80", GetParam());
  bench.start();
  RandomTraffic traffic(bench, 1500);
  sc_core::sc_start();
  traffic.expectComplete();
}

TEST_P(MemoryVariant, NeitherWakingOnEveryEdgeNorProcessOrderChangesAnything) {
  Settings awake = GetParam();
  awake.emplace_back("simulation.wake_every_cycle=true");
  std::deque<Bench> benches;
  for (const Settings& settings : {GetParam(), awake, GetParam()}) {
    benches.emplace_back("g80", settings);
  }
  for (Client& client : benches[2].tpcs) client.runsLast = true;

  std::deque<RandomTraffic> traffic;
  for (Bench& bench : benches) {
    bench.start();
    bench.memory.runCpuTraffic(true);
    traffic.emplace_back(bench, 200);
  }
  while (std::ranges::count(traffic[0].answeredAt, kNever) > 0) {
    sc_core::sc_start(20, sc_core::SC_US);
    for (Bench& bench : benches) bench.memory.mmuControl->invalidateTlbs();
    ASSERT_LT(sc_core::sc_time_stamp().to_seconds(), 1e-3);
  }
  for (const unsigned other : {1, 2}) {
    EXPECT_EQ(traffic[other].answeredAt, traffic[0].answeredAt);
    EXPECT_EQ(benches[other].memory.counters(), benches[0].memory.counters());
    EXPECT_EQ(benches[other].memory.partitionCounters(), benches[0].memory.partitionCounters());
  }
}

TEST(MemorySystem, ServesMoreThanSixtyFourPortsOnEachSide) {
  Bench bench("g80", {"spa.tpcs=70", "memory.partitions=67"});
  bench.start();
  bench.mapLargePages(0, 2 << 20, 2 << 20);
  for (unsigned tpc = 0; tpc < 70; ++tpc) {
    bench.tpcs[tpc].submit(Kind::Write, tpc * 256, 4).setWord(tpc + 1);
    bench.tpcs[tpc].submit(Kind::Read, tpc * 256, 4);
  }
  sc_core::sc_start();
  for (unsigned tpc = 0; tpc < 70; ++tpc) {
    ASSERT_EQ(bench.tpcs[tpc].responses.size(), 2) << tpc;
    EXPECT_EQ(bench.tpcs[tpc].responses[1].word(), tpc + 1);
  }
}

double bandwidthOf(Bench& bench, Stream::Shape shape = {}) {
  bench.start();
  const Stream stream(bench, shape);
  sc_core::sc_start();
  return stream.gigabytesPerSecond();
}

// The mean over reads that each open a row, or hit one, with the TLB warm.
double latencyOf(Bench& bench) {
  constexpr unsigned kReads = 200;
  bench.start();
  bench.mapLargePages(0, WL_LARGE_PAGE_BYTES, WL_LARGE_PAGE_BYTES);
  bench.timed(Kind::Read, 0);
  Cycle total = 0;
  for (unsigned i = 0; i < kReads; ++i) {
    const Job job = bench.timed(Kind::Read, i * 4096);
    total += job.answeredAt - job.sentAt;
  }
  return static_cast<double>(total) / kReads;
}

// Silicon reaches 74 and 120 GB/s (NVIDIA, OpenCL Best Practices Guide).
TEST(MemorySystem, CopiesAsFastAsAG80) {
  Bench bench("g80");
  EXPECT_THAT(bandwidthOf(bench) / 86.4, AllOf(Ge(0.80), Le(0.86)));
  for (const Counters& partition : bench.memory.partitionCounters()) {
    EXPECT_NEAR(partition[Counter::DramWriteBytes], Stream::Shape{}.bytes / 6.0, 256);
  }
  EXPECT_EQ(bench.memory.counters()[Counter::DramWriteBytes], Stream::Shape{}.bytes);
}

TEST(MemorySystem, CopiesAsFastAsAGt200) {
  Bench bench("gt200");
  // Three SMs of 32 warps, each with two reads under way.
  EXPECT_NEAR(bandwidthOf(bench, {.bytes = 4 << 20, .readsPerTpc = 192}), 120, 6);
}

TEST(MemorySystem, ReadsAloneComeCloseToThePeak) {
  Bench bench("gt200");
  EXPECT_THAT(bandwidthOf(bench, {.bytes = 4 << 20, .readsPerTpc = 96, .writes = false}) / 141.7,
              AllOf(Ge(0.88), Le(1.0)));
}

TEST(MemorySystem, ATpcReadsAtItsLinksRate) {
  Bench bench("g80");
  bench.start();
  bench.mapLargePages(0, 2 << 20, 2 << 20);
  constexpr unsigned kReads = 4000;
  for (unsigned i = 0; i < kReads; ++i) bench.tpcs[0].submit(Kind::Read, i * 128, 128);
  const double start = sc_core::sc_time_stamp().to_seconds();
  sc_core::sc_start();
  const double seconds = sc_core::sc_time_stamp().to_seconds() - start;
  EXPECT_NEAR(kReads * 128 / seconds, 16 * 575e6, 0.03 * 16 * 575e6);
}

TEST(MemorySystem, StoresPassAPartitionAtItsRopsRate) {
  Bench bench("gt200");
  bench.start();
  bench.mapLargePages(0, 2 << 20, 4 << 20);
  constexpr unsigned kStores = 2000;
  for (unsigned i = 0; i < kStores; ++i) bench.tpcs[i % 10].submit(Kind::Write, i * 2048, 128);
  const double start = sc_core::sc_time_stamp().to_seconds();
  sc_core::sc_start();
  const double seconds = sc_core::sc_time_stamp().to_seconds() - start;
  EXPECT_NEAR(kStores * 128 / seconds, 16 * 602e6, 0.05 * 16 * 602e6);
}

// Silicon takes 440 shader cycles (Wong et al.), of which the SM and TPC account for about 86.
TEST(MemorySystem, AnUnloadedReadTakesAsLongAsOnAGt200) {
  Bench bench("gt200");
  EXPECT_NEAR(latencyOf(bench), 440 - 86, 8);
}

TEST(MemorySystem, FcfsIsSlowerThanFrFcfs) {
  Bench reordering("g80");
  Bench inOrder("g80", {"dram.scheduler=fcfs"});
  EXPECT_LT(bandwidthOf(inOrder), 0.8 * bandwidthOf(reordering));
}

TEST(MemorySystem, HalvingTheMemoryClockHalvesTheBandwidth) {
  Bench full("g80");
  Bench half("g80", {"clock.memory_mhz=450"});
  EXPECT_NEAR(bandwidthOf(half) / bandwidthOf(full), 0.5, 0.03);
}

TEST(MemorySystem, HalvingTheMemoryClockDoublesOnlyTheDramsShareOfTheLatency) {
  Bench full("g80", {"dram.t_refi=10000000"});
  Bench half("g80", {"dram.t_refi=10000000", "clock.memory_mhz=450"});
  const auto rowHit = [](Bench& bench) {
    bench.start();
    bench.mapLargePages(0, WL_LARGE_PAGE_BYTES, WL_LARGE_PAGE_BYTES);
    bench.timed(Kind::Read, 0);
    const Job job = bench.timed(Kind::Read, 0);
    return static_cast<double>(job.answeredAt - job.sentAt);
  };
  const Config& config = full.chip.config;
  const unsigned memoryCycles = 1 + config.clock.synchroniserCycles + config.dram.tCl + 2;
  // Each crossing rounds to an edge of its receiver.
  EXPECT_NEAR(rowHit(half) - rowHit(full), memoryCycles * 1350.0 / 900, 5);
}

TEST(MemorySystem, SchedulesNothingWhileIdle) {
  Bench bench("g80");
  latencyOf(bench);
  EXPECT_FALSE(sc_core::sc_pending_activity());
  const Counters before = bench.memory.counters();
  sc_core::sc_start(bench.chip.memory.edge(1000 * bench.chip.config.dram.tRefi));
  EXPECT_EQ((bench.memory.counters() - before)[Counter::DramRefreshes], 6 * 1000);
}

}  // namespace
}  // namespace warploom::test
