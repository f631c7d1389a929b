// The adapter in one SM. A warp is 4 beats, and operands take 18 cycles, which the beats overlap.
#include <gmock/gmock.h>

#include "rtl/cosimulation.hpp"
#include "rtl/datapath_library.hpp"
#include "tests/rtl/cosim/quirky_adder.hpp"
#include "tests/tlm/spa/sm_bench.hpp"

namespace warploom::test {
namespace {

using namespace isa;
using enum Opcode;
using rtl::DatapathOutputs;
using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;

const Instruction kIncrement = op(Iadd, reg(0), {reg(0), immediate(1)});
const Instruction kThreadPlus256 = op(Iadd, reg(1), {special(Special::ThreadX), immediate(256)});

RtlSignals& theAdapter() {
  return dynamic_cast<RtlSignals&>(*sc_core::sc_find_object("top.sm.sp"));
}

class RtlSp : public testing::Test {
 protected:
  double costOfAnIncrement(unsigned threads) {
    constexpr unsigned kRepeats = 20;
    const Cycle once = bench.time(Code(kRepeats, kIncrement), threads);
    return static_cast<double>(bench.time(Code(2 * kRepeats, kIncrement), threads) - once) /
           kRepeats;
  }

  std::string errorOf(const Code& code, unsigned threads) {
    try {
      bench.run(code, threads);
    } catch (const sc_core::sc_report& report) {
      return report.get_msg();
    }
    return "no error";
  }

  [[nodiscard]] std::string cyclesAfterIssue(Cycle cycles) const {
    return "in cycle " + std::to_string(bench.issueCycles().front() + cycles) + ", SM 0";
  }

  Quirks quirks;
  rtl::Cosimulation cosimulation{[this] { return std::make_unique<QuirkyAdder>(quirks); }, {0}};
  SmBench bench{{}, Mode::Timed, &cosimulation};
};

TEST_F(RtlSp, TheRtlsLatencySetsTheTiming) {
  for (const unsigned latency : {1, 6, 9, 40}) {
    quirks.latency = [=](unsigned) { return latency; };
    EXPECT_EQ(costOfAnIncrement(32), 18 + latency);
  }
  EXPECT_EQ(bench.counters()[Counter::CyclesMemory], 0);
}

TEST_F(RtlSp, TheRtlsStallsSetTheTiming) {
  quirks.pauseAfterBeat = 1;
  EXPECT_EQ(costOfAnIncrement(32), 24 + 3);
  EXPECT_EQ(costOfAnIncrement(16 * 32), 16 * 4 * 2);
}

TEST_F(RtlSp, TakesBeatsInAnyOrder) {
  quirks.latency = [](unsigned tag) { return 1 + tag * 7 % 23; };
  const Instruction twice = op(Iadd, reg(2), {reg(2), reg(2)});
  ASSERT_FALSE(bench.run({kThreadPlus256, op(Mov, reg(2), {special(Special::ThreadX)}), twice,
                          twice, op(Iadd, reg(2), {reg(2), immediate(SmBench::kData)}),
                          op(St, {}, {memory(OperandKind::Global, 2), reg(1)})},
                         100));
  for (unsigned thread = 0; thread < 100; ++thread)
    EXPECT_EQ(bench.word(SmBench::kData + 4 * thread), thread + 256);
  EXPECT_EQ(cosimulation.coverage().operations, 5 * 4);
  EXPECT_EQ(cosimulation.coverage().activeLanes, 5 * 100);
}

TEST_F(RtlSp, AFenceDoesNotWaitForArithmetic) {
  EXPECT_EQ(bench.time({kIncrement, op(Fence)}, 1), 2 * 8);  // sm.warp_issue_interval
}

TEST_F(RtlSp, ClocksTheRtlOnlyWhileItHoldsSomething) {
  std::vector<Cycle> edges;
  theAdapter().clocked.attach([&](Cycle edge) { edges.push_back(edge); });
  ASSERT_FALSE(bench.run({kIncrement, kIncrement}, 32));
  std::vector<Cycle> expected;
  for (const unsigned instruction : {0, 1}) {
    for (unsigned i = 0; i < 4 + 6; ++i) expected.push_back(bench.issueCycles()[instruction] + i);
  }
  EXPECT_EQ(edges, expected);
}

TEST_F(RtlSp, RunsAndCountsWhatTheRtlDoesNotCover) {
  const Instruction convert = op(Cvt, reg(0), {reg(0)}, {.type = Type::F32});
  EXPECT_EQ(bench.time({convert, convert, convert}, 32) - bench.time({convert, convert}, 32), 24);
  EXPECT_EQ(cosimulation.coverage().operations, 0);
  EXPECT_EQ(cosimulation.coverage().uncovered[static_cast<unsigned>(Cvt)], 2 * (3 + 2));
}

TEST_F(RtlSp, ReportsADifference) {
  quirks.spoil = [](DatapathOutputs& outputs) { outputs.result[5] ^= outputs.tag == 2 ? 1 : 0; };
  const std::string error = errorOf({kThreadPlus256}, 32);
  EXPECT_THAT(error, AllOf(HasSubstr("the RTL and the C++ lane differ " + cyclesAfterIssue(2 + 6) +
                                     ", lane 21 (SP 5)\n"),
                           HasSubstr("by warp 0 of block (1, 1, 1)\n"),
                           ContainsRegex("instruction +0000: iadd r1, "),
                           ContainsRegex("operands +a = 0x00000015, b = 0x00000100\n"),
                           ContainsRegex("RTL +0x00000114\n +C\\+\\+ +0x00000115$")));
}

TEST_F(RtlSp, ReportsFloatsAsNumbersToo) {
  EXPECT_THAT(errorOf({op(Mov, reg(0), {immediate(0x3fc00000)}),
                       op(Fadd, reg(0), {reg(0), immediate(0x3e800000)})},
                      1),
              AllOf(HasSubstr("a = 0x3fc00000 (1.5), b = 0x3e800000 (0.25)"),
                    HasSubstr("0x3fe00000 (1.75)")));
}

TEST_F(RtlSp, ReportsAWrongPredicate) {
  EXPECT_THAT(
      errorOf({op(Plop, predicate(0), {predicate(kTruePredicate), predicate(kTruePredicate)})}, 1),
      ContainsRegex("a = true, b = true\n +RTL +predicate false\n +C\\+\\+ +predicate true"));
}

TEST_F(RtlSp, ReportsAResultInAMaskedOffLane) {
  quirks.spoil = [](DatapathOutputs& outputs) { outputs.result[3] = 7; };
  EXPECT_THAT(errorOf({kThreadPlus256}, 3),
              AllOf(HasSubstr("lane 3 "), ContainsRegex("RTL +masked off, 0x00000007"),
                    ContainsRegex("C\\+\\+ +masked off, 0x00000000")));
}

TEST_F(RtlSp, ReportsAWrongMask) {
  quirks.spoil = [](DatapathOutputs& outputs) { outputs.mask = 0xff; };
  EXPECT_THAT(errorOf({kThreadPlus256}, 3),
              AllOf(HasSubstr("lane 3 "), ContainsRegex("RTL +0x00000000\n +C\\+\\+ +masked off")));
}

TEST_F(RtlSp, ReportsATagThatComesTwice) {
  quirks.spoil = [](DatapathOutputs& outputs) { outputs.tag = 0; };
  const std::string error = errorOf({kIncrement}, 32);
  EXPECT_THAT(error, AllOf(HasSubstr("returned tag 0x0000, which no beat inside it has"),
                           HasSubstr(cyclesAfterIssue(1 + 6))));
}

TEST_F(RtlSp, ReportsRtlThatNeverAnswers) {
  quirks.spoil = [](DatapathOutputs& outputs) { outputs.outValid = false; };
  EXPECT_THAT(errorOf({kIncrement}, 32), HasSubstr("after 10000 cycles the RTL has not answered"));
}

TEST_F(RtlSp, ReportsRtlThatStopsTakingBeats) {
  quirks.pauseAfterBeat = 1'000'000;
  EXPECT_THAT(errorOf({kIncrement}, 32), HasSubstr("the RTL has not taken a beat"));
}

TEST(RtlSignals, ShowTheVerilatedPortsAndRegisters) {
  const rtl::DatapathLibrary library(rtl::Installation(WARPLOOM_LIBRARIES), {8, 6});
  rtl::Cosimulation cosimulation([&] { return library.make(); }, {0});
  SmBench bench({}, Mode::Timed, &cosimulation);
  const std::span<const RtlSignal> signals = theAdapter().signals();
  const auto result = std::ranges::find(signals, "result_o", &RtlSignal::path);
  const auto valid = std::ranges::find(signals, "valid_q", &RtlSignal::path);
  ASSERT_TRUE(result != signals.end() && valid != signals.end());
  EXPECT_EQ(result->width, 8 * 32);
  EXPECT_EQ(valid->width, 6);

  std::vector<unsigned> stages;
  std::vector<unsigned> secondLane;
  theAdapter().clocked.attach([&](Cycle) {
    stages.push_back(*static_cast<const std::uint8_t*>(valid->value));
    if (stages.back() >> 5 != 0)
      secondLane.push_back(static_cast<const std::uint32_t*>(result->value)[1]);
  });
  ASSERT_FALSE(bench.run({kThreadPlus256}, 32));
  EXPECT_THAT(stages, testing::ElementsAre(0b1, 0b11, 0b111, 0b1111, 0b11110, 0b111100, 0b111000,
                                           0b110000, 0b100000, 0));
  EXPECT_THAT(secondLane, testing::ElementsAre(257, 265, 273, 281));
}

}  // namespace
}  // namespace warploom::test
