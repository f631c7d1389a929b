// The GPU as an integrator meets it.
#include <gtest/gtest.h>

#include <deque>
#include <regex>

#include "tests/tlm/component/bench.hpp"
#include "tests/tlm/spa/sm_bench.hpp"
#include "tlm/config/load.hpp"
#include "tlm/memory/dram_controller.hpp"
#include "tlm/memory/partition.hpp"

namespace warploom::test {
namespace {

using sc_core::sc_time;

void simulate() {
  sc_core::sc_start(sc_time(100, sc_core::SC_MS), sc_core::SC_EXIT_ON_STARVATION);
}

void expectSeen(const ProtocolChecker& checker, std::initializer_list<const char*> kinds) {
  for (const char* kind : kinds) {
    EXPECT_TRUE(checker.seen().contains(kind)) << checker.name() << " never saw " << kind;
  }
}

void expectAwkwardness(const ProtocolChecker& checker, Mode mode, Manner manner) {
  if (mode == Mode::Fast) return;
  if (manner == Manner::Slow) {
    expectSeen(checker, {"BEGIN_REQ: ACCEPTED", "END_REQ: ACCEPTED", "out of order"});
  } else {
    expectSeen(checker, {"BEGIN_REQ: ACCEPTED", "BEGIN_REQ: END_REQ", "BEGIN_REQ: BEGIN_RESP",
                         "BEGIN_REQ: COMPLETED"});
  }
}

void doEverything(ComponentBench& bench) {
  bench.program = [&bench] {
    bench.copyAtOddAddresses();
    bench.runKernelWithGapsAndAtomics();
    bench.readThroughWindow(false);
  };
}

class AmongPeers : public testing::TestWithParam<std::tuple<Mode, Manner, Dram>> {};

TEST_P(AmongPeers, KeepsTheProtocolAndComputesRightly) {
  const auto [mode, manner, dram] = GetParam();
  ComponentBench bench("bench", mode, manner, dram);
  doEverything(bench);
  simulate();
  bench.expectCleanEnd();

  expectAwkwardness(bench.dmaChecker, mode, manner);
  if (manner == Manner::Hasty) {
    expectSeen(bench.registerChecker,
               {"blocking", "BEGIN_RESP: COMPLETED", "BEGIN_RESP: END_RESP"});
  } else {
    expectSeen(bench.registerChecker, {"BEGIN_RESP: ACCEPTED"});
  }
  for (const ProtocolChecker& checker : bench.dramCheckers) {
    expectSeen(checker, {"byte enables", mode == Mode::Fast ? "blocking" : "BEGIN_RESP: END_RESP"});
    EXPECT_FALSE(checker.seen().contains("BEGIN_RESP: COMPLETED"));
    if (dram != Dram::Controller) expectAwkwardness(checker, mode, manner);
  }
}

std::string nameOf(const testing::TestParamInfo<AmongPeers::ParamType>& info) {
  constexpr std::array kDrams{"Internal", "Controller", "Peer", "OnePeer"};
  const auto [mode, manner, dram] = info.param;
  return std::string(mode == Mode::Fast ? "Fast" : "Timed") +
         (manner == Manner::Slow ? "Slow" : "Hasty") + kDrams.at(static_cast<int>(dram));
}

INSTANTIATE_TEST_SUITE_P(Each, AmongPeers,
                         testing::Combine(testing::Values(Mode::Timed, Mode::Fast),
                                          testing::Values(Manner::Hasty, Manner::Slow),
                                          testing::Values(Dram::Internal, Dram::Controller,
                                                          Dram::Peer, Dram::OnePeer)),
                         nameOf);

class ExternalDram : public testing::TestWithParam<Mode> {};

TEST_P(ExternalDram, GetsOnlyWholeAlignedBursts) {
  ComponentBench bench("bench", GetParam(), Manner::Hasty, Dram::Peer);
  for (MemoryPeer& peer : bench.dramPeers) peer.burstBytes = 4 * 64 / 8;  // the G80's
  doEverything(bench);
  simulate();
  bench.expectCleanEnd();
}

TEST_P(ExternalDram, MayRefuseByteEnables) {
  ComponentBench bench("bench", GetParam(), Manner::Slow, Dram::Peer);
  for (MemoryPeer& peer : bench.dramPeers) peer.takesByteEnables = false;
  doEverything(bench);
  simulate();
  bench.expectCleanEnd();
}

TEST_P(ExternalDram, WorksBehindAnL2AcrossAChangeOfMode) {
  ComponentBench bench("bench", GetParam(), Manner::Slow, Dram::Peer,
                       {"l2.bytes=256", "l2.ways=2"});
  bench.program = [&] {
    for (const Mode next : {Mode::Fast, Mode::Timed, Mode::Fast}) {
      bench.copyAtOddAddresses();
      bench.runKernelWithGapsAndAtomics();
      bench.gpu.setMode(next);
    }
    bench.readThroughWindow(false);
  };
  simulate();
  bench.expectCleanEnd();
  EXPECT_GT(bench.gpu.counters().total[Counter::L2Hits], 0);
}

TEST_P(ExternalDram, ServesDebugTransport) {
  ComponentBench bench("bench", GetParam(), Manner::Hasty, Dram::OnePeer);
  bench.program = [&] { bench.readThroughWindow(true); };
  simulate();
  bench.expectCleanEnd();
}

TEST_P(ExternalDram, ItsErrorIsABusError) {
  ComponentBench bench("bench", GetParam(), Manner::Hasty, Dram::Peer);
  bench.program = [&] {
    bench.copyAtOddAddresses();
    bench.dramPeers[0].fails = true;
    wlFill(bench.device, ComponentBench::kData, 0, ComponentBench::kDataBytes);
    EXPECT_EQ(wlFinish(bench.device), WL_FAULTED);
    EXPECT_EQ(bench.device->fault.kind, WL_FAULT_BUS_ERROR);
  };
  simulate();
  bench.expectCleanEnd();
}

// Each block waits until the word is the number of later blocks, and then its threads raise it.
Code takeTurnsBackwards(unsigned blocks, unsigned threads) {
  using namespace isa;
  using enum Opcode;
  const Operand word = memory(OperandKind::Global, kZeroRegister, ComponentBench::kData);
  return {op(Mov, reg(0), {special(Special::BlockX)}),
          op(Ld, reg(1), {word}, {.isVolatile = true}),
          op(Imad24, reg(1), {reg(0), immediate(threads), reg(1)}),
          op(Isetp, predicate(0),
             {reg(1), immediate((blocks - 1) * threads), predicate(kTruePredicate)},
             {.compare = Compare::Lt}),
          onlyIf(predicate(0), op(Bra, {}, {target(1), target(5)})),
          op(Mov, reg(1), {immediate(1)}),
          op(Atom, reg(2), {word, reg(1), reg(kZeroRegister)}),
          op(Exit)};
}

TEST_P(ExternalDram, BlocksThatWaitForEachOtherProgress) {
  tlm::tlm_global_quantum::instance().set(sc_time(1, sc_core::SC_US));
  ComponentBench bench("bench", GetParam(), Manner::Slow, Dram::Peer);
  bench.program = [&] {
    wlFill(bench.device, ComponentBench::kData, 0, 4);
    bench.launch(takeTurnsBackwards(4, 2), 4, 2);
    EXPECT_EQ(wlDownload(bench.device, bench.memory->staging.data(), ComponentBench::kData, 4),
              WL_OK);
    EXPECT_EQ(bench.memory->staging[0], 8);
  };
  simulate();
  bench.expectCleanEnd();
}

// In fast mode the abort finds a warp in the middle of an instruction.
TEST_P(ExternalDram, AKernelThatWaitsForItCanBeAborted) {
  ComponentBench bench("bench", GetParam(), Manner::Slow, Dram::Peer);
  bench.program = [&] {
    wlFill(bench.device, ComponentBench::kData, 0, 4);
    bench.launch(takeTurnsBackwards(9, 2), 2, 2);
    sc_core::wait(40, sc_core::SC_US);
    EXPECT_EQ(bench.gpu.counters().total[Counter::Blocks], 2);
    ASSERT_EQ(wlRecover(bench.device), WL_OK);
    bench.runKernelWithGapsAndAtomics();
  };
  simulate();
  bench.expectCleanEnd();
}

INSTANTIATE_TEST_SUITE_P(InBothModes, ExternalDram, testing::Values(Mode::Timed, Mode::Fast),
                         [](const auto& each) { return each.index == 0 ? "Timed" : "Fast"; });

// Keeps a partition's queue full of reads, writes and atomics on a few lines.
class Crowd : public Clocked {
 public:
  static constexpr unsigned kRequests = 2000;
  InitiatorPort<MemoryProtocol> port{"port", *this, LinkShape{}};
  unsigned answered = 0;

  Crowd(const sc_core::sc_module_name& name, const Chip& chip) : Clocked(name, chip.core) {
    wakeAt(1);
  }

 private:
  Cycle tick(Cycle now) override {
    for (; port.peekResponse(now) != nullptr; port.popResponse()) ++answered;
    if (requests_.size() == kRequests) return port.nextResponseAt();
    if (port.canSend(now)) {
      MemoryRequest& request = requests_.emplace_back();
      request.reset(static_cast<MemoryRequest::Kind>(whims_.below(3)), whims_.below(64) * 4096, 64);
      std::fill_n(request.enables.begin(), 4 + 4 * whims_.below(16), MemoryRequest::kEnabled);
      port.send(request);
    }
    return now;
  }

  Whims whims_;
  std::deque<MemoryRequest> requests_;
};

// Inside a Gpu these two are bound directly, where no checker can come between them.
TEST(InternalDram, PartitionAndControllerKeepTheProtocol) {
  const Chip chip(loadConfig("g80", std::vector<std::string>{"memory.partitions=1"}));
  VideoMemory cells(chip.config.videoMemoryBytes());
  Crowd crowd("crowd", chip);
  Partition partition("partition", chip);
  ProtocolChecker checker("checker");
  DramController controller("controller", chip, cells, 0);
  crowd.port.bind(partition.socket);
  partition.dram.bind(checker.in);
  checker.out.bind(controller.socket);
  simulate();
  EXPECT_EQ(crowd.answered, Crowd::kRequests);
  EXPECT_EQ(checker.violations(), std::set<std::string>{});
  expectSeen(checker,
             {"BEGIN_REQ: ACCEPTED", "BEGIN_REQ: END_REQ", "out of order", "byte enables"});
}

class Resolution : public testing::TestWithParam<double> {};

TEST_P(Resolution, IsThePlatformsOwnAndSoIsTheQuantum) {
  sc_core::sc_set_time_resolution(GetParam(), sc_core::SC_FS);
  ComponentBench timed("timed", Mode::Timed, Manner::Hasty, Dram::Internal);
  ComponentBench fast("fast", Mode::Fast, Manner::Hasty, Dram::Internal);
  doEverything(fast);
  timed.program = [&] {
    timed.runKernelWithGapsAndAtomics();
    // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): a reference would move on
    const sc_time before = sc_core::sc_time_stamp();
    wlTimestamp(timed.device, ComponentBench::kShared);
    ASSERT_EQ(wlFinish(timed.device), WL_OK);
    const sc_time stamp(timed.memory->shared[0], sc_core::SC_NS);
    EXPECT_TRUE(before < stamp && stamp < sc_core::sc_time_stamp()) << stamp;
    EXPECT_NEAR(timed.gpu.counters().shaderCycles, sc_core::sc_time_stamp().to_seconds() * 1350e6,
                1);
  };
  simulate();
  timed.expectCleanEnd();
  fast.expectCleanEnd();
  EXPECT_EQ(sc_time(GetParam(), sc_core::SC_FS).value(), 1);
  EXPECT_EQ(tlm::tlm_global_quantum::instance().get(), sc_core::SC_ZERO_TIME);
}

INSTANTIATE_TEST_SUITE_P(Femtoseconds, Resolution, testing::Values(1, 100'000));

TEST(Manners, TwoGpusDoNotDisturbEachOtherAndPrintNothing) {
  testing::internal::CaptureStdout();
  testing::internal::CaptureStderr();
  ComponentBench first("first", Mode::Timed, Manner::Slow, Dram::Internal);
  ComponentBench second("second", Mode::Timed, Manner::Slow, Dram::Internal);
  doEverything(first);
  doEverything(second);
  simulate();
  EXPECT_EQ(testing::internal::GetCapturedStdout() + testing::internal::GetCapturedStderr(), "");
  first.expectCleanEnd();
  second.expectCleanEnd();
  for (const Counter counter : {Counter::CyclesFetch, Counter::DramRowHits, Counter::TlbMisses}) {
    EXPECT_GT(first.gpu.counters().total[counter], 0);
    EXPECT_EQ(first.gpu.counters().total[counter], second.gpu.counters().total[counter]);
  }
}

// SystemC names the unnamed after their kind. A socket's own parts are named by the library.
void expectNames(const sc_core::sc_object& object, const std::regex& generated) {
  EXPECT_FALSE(std::regex_match(object.basename(), generated)) << object.name();
  for (const sc_core::sc_object* child : object.get_child_objects()) expectNames(*child, generated);
}

TEST(Manners, EverythingIsNamed) {
  const ComponentBench bench("bench", Mode::Timed, Manner::Slow, Dram::OnePeer);
  expectNames(bench.gpu, std::regex("(object|port|export|signal|vector|mutex|semaphore|fifo|"
                                    "(tlm|simple|multi).*socket)_[0-9]+"));
}

void expectRefusal(const Config& config, const std::vector<unsigned>& externalDrams,
                   const char* type, const char* words) {
  try {
    const Gpu gpu("gpu", config, Mode::Timed, externalDrams);
    ADD_FAILURE() << "it was accepted";
  } catch (const sc_core::sc_report& report) {
    EXPECT_STREQ(report.get_msg_type(), type);
    EXPECT_NE(std::string(report.get_msg()).find(words), std::string::npos) << report.get_msg();
  }
}

TEST(Manners, ReportsAConfigurationThatWasSpoiltAfterLoading) {
  Config config = loadConfig("g80");
  config.memory.partitions = 0;
  expectRefusal(config, {}, "/warploom/config", "memory.partitions");
}

TEST(Manners, ReportsAPartitionThatDoesNotExist) {
  expectRefusal(loadConfig("g80"), {6}, "/warploom/config", "partition 6 does not exist");
}

TEST(Manners, ReportsAPartitionListedTwice) {
  expectRefusal(loadConfig("g80"), {1, 1}, "/warploom/config", "partition 1 is listed twice");
}

TEST(Manners, ReportsAResolutionCoarserThanAClock) {
  sc_core::sc_set_time_resolution(1, sc_core::SC_NS);
  expectRefusal(loadConfig("g80"), {}, "/warploom/clock", "resolution");
}

}  // namespace
}  // namespace warploom::test
