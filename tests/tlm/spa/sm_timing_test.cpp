// Expected cycle counts are worked out from the chip's published latencies and widths.
#include <gmock/gmock.h>

#include "tests/tlm/spa/sm_bench.hpp"

namespace warploom::test {
namespace {

using namespace isa;
using enum Opcode;
using enum OperandKind;

constexpr unsigned kWarp = 32;
const Operand kZero = reg(kZeroRegister);
const Instruction kMad = op(Fmad, reg(0), {reg(0), reg(2), reg(3)});

// What one more of `step` costs, after `setUp`.
double costOf(SmBench& bench, const Code& step, unsigned threads, const Code& setUp = {}) {
  constexpr unsigned kRepeats = 40;
  Code repeated;
  for (unsigned i = 0; i < kRepeats; ++i) repeated = repeated + step;
  const Cycle once = bench.time(setUp + repeated, threads);
  return static_cast<double>(bench.time(setUp + repeated + repeated, threads) - once) / kRepeats;
}

// r4 = base + stride * thread
Code addresses(unsigned stride, std::uint32_t base = 0) {
  return {op(Mov, reg(5), {immediate(base)}),
          op(Imad24, reg(4), {special(Special::ThreadX), immediate(stride), reg(5)})};
}

TEST(SmTiming, DependentInstructionsWaitForTheirUnitsLatency) {
  SmBench bench;
  EXPECT_EQ(costOf(bench, {kMad}, 1), 24);
  EXPECT_EQ(costOf(bench, {op(Rsq, reg(0), {reg(0)})}, 1), 28);
  EXPECT_EQ(costOf(bench, {op(Dadd, reg(0), {reg(0), reg(2)})}, 1), 48);
  EXPECT_EQ(costOf(bench, {op(Ld, reg(5), {memory(Shared, 5, 64)})}, 1, addresses(0)), 38);
  EXPECT_EQ(costOf(bench, {op(Iadd, reg(0), {reg(0), memory(Constant, kZeroRegister)})}, 1),
            24 + 8);
  EXPECT_EQ(costOf(bench, {op(Bar, {}, {immediate(0)})}, 1), 20);
  // A cycle to reach the LSU's port, the memory's latency, and the LSU's own.
  EXPECT_EQ(costOf(bench, {op(Ld, reg(0), {memory(Global, 5)})}, 1, addresses(0, SmBench::kData)),
            1 + SmBench::kMemoryLatency + 40);
}

TEST(SmTiming, OnlyAFreshAddressMakesASharedReadSlow) {
  SmBench bench;
  EXPECT_EQ(
      costOf(bench, {op(Shl, reg(5), {memory(Shared, 5, 64), immediate(2)})}, 1, addresses(0)), 38);
  EXPECT_EQ(costOf(bench, {op(Iadd, reg(0), {memory(Shared, 5, 64), reg(0)})}, 1, addresses(0)),
            26);
}

TEST(SmTiming, AReadOfTheClockHoldsItsWarp) {
  SmBench bench;
  EXPECT_EQ(costOf(bench, {op(Mov, kZero, {special(Special::ClockLow)})}, 1), 28);
}

TEST(SmTiming, AnExponentialPassesTheSpsFirst) {
  SmBench bench;
  EXPECT_EQ(costOf(bench, {op(Ex2, reg(0), {reg(0)})}, 1), 24 + 28);
}

TEST(SmTiming, BranchesTakeTurnsOnTheSps) {
  SmBench bench;
  const auto cyclesWith = [&](unsigned branches, bool haveMarks) {
    Code code;
    for (unsigned i = 1; i <= branches; ++i)
      code.push_back(op(Bra, {}, {target(i), target(haveMarks ? i : kNoPc)}));
    return bench.time(code, 16 * kWarp);
  };
  EXPECT_EQ(cyclesWith(40, false) - cyclesWith(20, false), 20 * 16 * 4);
  EXPECT_EQ(cyclesWith(40, true) - cyclesWith(20, true), 20 * 16 * 8);
}

TEST(SmTiming, LatencyIsDepthPlusOperandLatency) {
  SmBench bench({"sm.sp_depth=9", "sm.operand_latency=11"});
  EXPECT_EQ(costOf(bench, {kMad}, 1), 20);
}

TEST(SmTiming, ABlockEndsWithItsLastResult) {
  SmBench bench;
  bench.time({kMad}, 1);
  const Cycle afterMad = bench.cycles();
  bench.time({op(Dadd, reg(0), {reg(0), reg(2)})}, 1);
  EXPECT_EQ(bench.cycles() - afterMad, 48 - 24);
}

TEST(SmTiming, SixWarpsHideTheSpLatency) {
  SmBench bench;
  for (const unsigned warps : {1, 3, 6, 7, 16}) {
    EXPECT_EQ(costOf(bench, {kMad}, warps * kWarp), std::max(24U, 4 * warps)) << warps;
  }
}

TEST(SmTiming, AWarpHoldsAUnitForItsLanes) {
  SmBench bench;
  EXPECT_EQ(costOf(bench, {op(Rsq, reg(0), {reg(0)})}, 8 * kWarp), 8 * 16);
  EXPECT_EQ(costOf(bench, {op(Dadd, reg(0), {reg(0), reg(2)})}, 8 * kWarp), 8 * 32);
  EXPECT_EQ(costOf(bench, {op(Ffma, reg(0), {reg(0), reg(2), reg(3)})}, 8 * kWarp), 8 * 4 * 16);
}

TEST(SmTiming, WideSpsLeaveTheIssueRateAsTheLimit) {
  SmBench bench({"sm.sp_lanes=32"});
  EXPECT_EQ(costOf(bench, {kMad}, 16 * kWarp), 16 * 2);
}

TEST(SmTiming, OneWarpIssuesIndependentWorkAtItsOwnInterval) {
  SmBench bench;
  EXPECT_EQ(costOf(bench, {op(Fadd, kZero, {reg(0), reg(1)})}, kWarp), 8);
}

TEST(SmTiming, TheSfusTakeMultipliesWhileTheSpsAreBusy) {
  SmBench bench({"sm.mul_on_sfu=true"});
  EXPECT_EQ(costOf(bench, {op(Fmul, kZero, {reg(0), reg(1)})}, 16 * kWarp), 16 * 2);
  EXPECT_NEAR(bench.counters()[Counter::SfuInstructions], 16 * 40, 1);
}

TEST(SmTiming, BankConflictsCostAPassEach) {
  SmBench bench;
  for (const unsigned ways : {1, 2, 4, 8}) {
    EXPECT_EQ(costOf(bench, {op(Ld, kZero, {memory(Shared, 4)})}, 8 * kWarp, addresses(4 * ways)),
              8 * 4 * ways);
    EXPECT_EQ(bench.counters()[Counter::SharedConflictPasses], 80 * 8 * 2 * (ways - 1));
    EXPECT_EQ(costOf(bench, {op(Fadd, kZero, {memory(Shared, 4), reg(0)})}, 8 * kWarp,
                     addresses(4 * ways)),
              8 * 4 * ways);
  }
}

TEST(SmTiming, AMadWithASharedOperandRunsAtTwoThirds) {
  SmBench bench;
  EXPECT_EQ(costOf(bench, {op(Fmad, reg(0), {memory(Shared, 4), reg(2), reg(0)})}, 8 * kWarp,
                   addresses(4)),
            8 * 6);
}

TEST(SmTiming, ConstantsAreServedOneAddressAtATime) {
  SmBench bench;
  const Code read{op(Fadd, kZero, {reg(0), memory(Constant, 4)})};
  EXPECT_EQ(costOf(bench, read, 8 * kWarp, addresses(0)), 8 * 4);
  EXPECT_EQ(costOf(bench, read, 8 * kWarp, addresses(4)), 8 * (4 + 2 * 15 * 2));
}

TEST(SmTiming, CodeBeyondTheInstructionCacheMissesEveryTime) {
  SmBench bench;
  bench.time(Code(511, kMad), 1);
  EXPECT_EQ(bench.counters()[Counter::InstructionCacheMisses], 0);
  bench.time(Code(1023, kMad), 1);
  EXPECT_EQ(bench.counters()[Counter::InstructionCacheMisses], 8192 / 256);
}

TEST(SmTiming, PrefetchHidesTheMissesOfStraightCode) {
  SmBench bench;
  EXPECT_EQ(bench.time(Code(2000, kMad), 1) - bench.time(Code(1000, kMad), 1), 1000 * 24);
}

TEST(SmTiming, BothSidesOfADivergentBranchTakeTheirTime) {
  SmBench bench;
  const auto sides = [](unsigned lanesTaking) {
    return Code{op(Isetp, predicate(0),
                   {special(Special::Lane), immediate(lanesTaking), predicate(kTruePredicate)},
                   {.compare = Compare::Lt}),
                onlyIf(predicate(0), op(Bra, {}, {target(103), target(203)}))} +
           Code(100, kMad) + Code{op(Bra, {}, {target(203), target(203)})} + Code(100, kMad);
  };
  const Cycle together = bench.time(sides(32), 16 * kWarp);
  EXPECT_EQ(bench.counters()[Counter::DivergentBranches], 0);
  // The second side, and at most the turns and the latency of the branch that ends it.
  EXPECT_THAT(bench.time(sides(5), 16 * kWarp) - together,
              testing::AllOf(testing::Ge(16 * 100 * 4), testing::Le(16 * 100 * 4 + 16 * 8 + 24)));
  EXPECT_EQ(bench.counters()[Counter::DivergentBranches], 16);
}

TEST(SmTiming, TheLsuHoldsBackWarpsWhenItsTransactionsRunOut) {
  SmBench bench({"lsu.transactions=8"});
  const double cost =
      costOf(bench, {op(St, {}, {memory(Global, 4), reg(0)})}, kWarp, addresses(8, SmBench::kData));
  EXPECT_EQ(cost, 32 / 8 * SmBench::kMemoryLatency);
  EXPECT_GT(bench.counters()[Counter::CyclesLsuBusy], bench.cycles() * 9 / 10);
}

TEST(SmTiming, AFenceWaitsForStores) {
  SmBench bench;
  const Code store = addresses(4, SmBench::kData) + Code{op(St, {}, {memory(Global, 4), reg(0)})};
  EXPECT_LT(bench.time(store, kWarp), SmBench::kMemoryLatency);
  EXPECT_GT(bench.time(store + Code{op(Fence)}, kWarp), SmBench::kMemoryLatency);
}

TEST(SmTiming, EveryCycleHasOneCause) {
  SmBench bench;
  bench.time(Code(100, kMad), 1);
  const Counters& counters = bench.counters();
  EXPECT_EQ(counters[Counter::CyclesIssuing], 101 * 2);
  // The exit issues while the last result is awaited.
  EXPECT_EQ(counters[Counter::CyclesDependency], 100 * 22 - 2);
  EXPECT_EQ(counters[Counter::CyclesIssuing] + counters[Counter::CyclesDependency] +
                counters[Counter::CyclesFetch] + counters[Counter::CyclesIdle],
            bench.cycles());

  bench.time(Code(100, kMad), 16 * kWarp);
  EXPECT_NEAR(bench.counters()[Counter::CyclesSpBusy], 16 * 100 * 2, 32);
}

}  // namespace
}  // namespace warploom::test
