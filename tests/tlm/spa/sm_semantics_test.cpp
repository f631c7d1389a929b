// What the SM computes, in both modes.
#include <gmock/gmock.h>

#include "tests/tlm/spa/sm_bench.hpp"

namespace warploom::test {
namespace {

using namespace isa;
using enum Opcode;
using enum OperandKind;

constexpr std::uint32_t kData = SmBench::kData;
const Operand kTrue = predicate(kTruePredicate);
const Instruction kBarrier = op(Bar, {}, {immediate(0)});

// r0 = thread, r1 = 4 * thread
const Code kPrologue{op(Mov, reg(0), {special(Special::ThreadX)}),
                     op(Shl, reg(1), {reg(0), immediate(2)})};

Instruction storeResult(unsigned source) {
  return op(St, {}, {memory(Global, 1, kData), reg(source)});
}

Instruction below(unsigned left, Operand right) {
  return op(Isetp, predicate(0), {reg(left), right, kTrue}, {.compare = Compare::Lt});
}

class SmInBothModes : public testing::TestWithParam<Mode> {
 protected:
  SmBench bench{{}, GetParam()};
};

TEST_P(SmInBothModes, LanesLeaveALoopApartAndGoOnTogether) {
  const Code code = kPrologue + Code{op(Mov, reg(2), {immediate(0)}),
                                     op(Iadd, reg(2), {reg(2), immediate(3)}),
                                     below(2, reg(0)),
                                     onlyIf(predicate(0), op(Bra, {}, {target(3), target(6)})),
                                     {Vote, {reg(3), kTrue}, {kTrue}},
                                     op(Xor, reg(2), {reg(2), reg(3)}),
                                     storeResult(2)};
  ASSERT_FALSE(bench.run(code, 40));
  for (unsigned thread = 0; thread < 40; ++thread) {
    const unsigned ballot = thread < 32 ? 0xffff'ffff : 0xff;
    EXPECT_EQ(bench.word(kData + 4 * thread), std::max(3U, (thread + 2) / 3 * 3) ^ ballot);
  }
}

TEST_P(SmInBothModes, TheTakenSideRunsFirst) {
  const Code code = kPrologue + Code{below(0, immediate(1)),
                                     onlyIf(predicate(0), op(Bra, {}, {target(6), target(7)})),
                                     op(St, {}, {memory(Global, kZeroRegister, kData), reg(1)}),
                                     op(Bra, {}, {target(7), target(7)}),
                                     op(St, {}, {memory(Global, kZeroRegister, kData), reg(0)})};
  ASSERT_FALSE(bench.run(code, 2));
  EXPECT_EQ(bench.word(kData), 4);
}

TEST_P(SmInBothModes, ABarrierDoesNotWaitForWarpsThatHaveLeft) {
  const Code code = kPrologue + Code{below(0, immediate(64)),
                                     onlyIf(predicate(0, true), op(Exit)),
                                     op(St, {}, {memory(Shared, 1), reg(0)}),
                                     kBarrier,
                                     op(Xor, reg(2), {reg(1), immediate(4 * 63)}),
                                     op(Ld, reg(2), {memory(Shared, 2)}),
                                     storeResult(2)};
  ASSERT_FALSE(bench.run(code, 128));
  for (unsigned thread = 0; thread < 64; ++thread)
    EXPECT_EQ(bench.word(kData + 4 * thread), 63 - thread);
}

TEST_P(SmInBothModes, AWarpThatPollsLetsAnotherRun) {
  const Code code =
      kPrologue +
      Code{below(0, immediate(32)),
           onlyIf(predicate(0, true), op(St, {}, {memory(Shared, kZeroRegister, 64), reg(1)})),
           op(Ld, reg(2), {memory(Shared, kZeroRegister, 64)}),
           below(2, immediate(1)),
           onlyIf(predicate(0), op(Bra, {}, {target(4), target(7)})),
           storeResult(2)};
  ASSERT_FALSE(bench.run(code, 33));
  EXPECT_EQ(bench.word(kData), 4 * 32);
}

TEST_P(SmInBothModes, OneGenericAccessReachesThreeSpaces) {
  // Lanes 0 to 7 point into shared memory, 8 to 15 into local, and the rest into global.
  const Modifiers wide{.type = Type::U64};
  const Code code =
      kPrologue + Code{op(Imad24, reg(2), {reg(0), immediate(8), reg(kZeroRegister)}),
                       op(Iadd, reg(3), {reg(2), immediate(kData + 0x1000)}),
                       below(0, immediate(16)),
                       onlyIf(predicate(0), op(Mov, reg(3), {immediate(kLocalWindow + 8)})),
                       below(0, immediate(8)),
                       onlyIf(predicate(0), op(Iadd, reg(3), {reg(2), immediate(kSharedWindow)})),
                       op(St, {}, {memory(Generic, 3), reg(0)}, wide),
                       op(Ld, reg(4), {memory(Generic, 3)}, wide),
                       op(Iadd, reg(4), {reg(4), reg(5)}),
                       storeResult(4)};
  ASSERT_FALSE(bench.run(code, 32));
  for (unsigned thread = 0; thread < 32; ++thread) {
    EXPECT_EQ(bench.word(kData + 4 * thread), 5 * thread);
    EXPECT_EQ(bench.word(kData + 0x1000 + 8 * thread), thread < 16 ? 0 : thread);
  }
}

TEST_P(SmInBothModes, ConstantsArriveEvenWhenTheyEvictEachOther) {
  for (unsigned thread = 0; thread < 64; ++thread)
    bench.word(SmBench::kConstants + 512 * thread) = 7 * thread;
  const Code code =
      kPrologue + Code{op(Shl, reg(2), {reg(0), immediate(9)}),
                       op(Ld, reg(3), {memory(Constant, 2)}),
                       op(Iadd, reg(3), {reg(3), memory(Constant, 2)}), storeResult(3)};
  ASSERT_FALSE(bench.run(code, 64));
  for (unsigned thread = 0; thread < 64; ++thread)
    EXPECT_EQ(bench.word(kData + 4 * thread), 14 * thread);
}

TEST_P(SmInBothModes, AFaultNamesItsPlaceAndTheSmRecovers) {
  const auto faultOf = [&](const Instruction& access) {
    return bench.run(
        kPrologue + Code{below(0, immediate(37)), onlyIf(predicate(0, true), access), kBarrier},
        64);
  };
  const Fault unmapped = faultOf(op(St, {}, {memory(Global, 1, SmBench::kUnmapped), reg(0)}));
  EXPECT_EQ(unmapped.kind, FaultKind::Unmapped);
  EXPECT_EQ(unmapped.address, SmBench::kUnmapped + 4 * 37);
  EXPECT_EQ(unmapped.thread, 37);
  EXPECT_EQ(unmapped.pc, 3);
  EXPECT_TRUE(unmapped.isWrite);

  EXPECT_EQ(faultOf(op(Ld, reg(2), {memory(Global, 1, kData + 2)})).kind, FaultKind::Misaligned);
  EXPECT_EQ(faultOf(op(Ld, reg(2), {memory(Shared, 1, 8192 - 4 * 63)})).kind,
            FaultKind::SharedOutOfRange);
  EXPECT_EQ(faultOf(op(Ld, reg(2), {memory(Local, 1)})).kind, FaultKind::LocalOutOfRange);
  EXPECT_EQ(faultOf(op(Mov, reg(2), {memory(Constant, 1, -4096)})).kind,
            FaultKind::ConstantOutOfRange);
  EXPECT_EQ(faultOf(op(Mov, reg(16), {reg(0)})).kind, FaultKind::IllegalInstruction);
  EXPECT_EQ(faultOf(op(Trap)).kind, FaultKind::Trap);
  EXPECT_FALSE(faultOf(storeResult(0)));
}

INSTANTIATE_TEST_SUITE_P(Sm, SmInBothModes, testing::Values(Mode::Timed, Mode::Fast),
                         [](const auto& test) {
                           return test.param == Mode::Timed ? "timed" : "fast";
                         });

TEST(Sm, TheConstantCacheIsStaleUntilInvalidated) {
  SmBench bench;
  const Code code =
      kPrologue + Code{op(Mov, reg(2), {memory(Constant, kZeroRegister)}), storeResult(2)};
  bench.word(SmBench::kConstants) = 1;
  bench.run(code, 1);
  bench.word(SmBench::kConstants) = 2;
  bench.runAgain();
  EXPECT_EQ(bench.word(kData), 1);
  bench.run(code, 1);
  EXPECT_EQ(bench.word(kData), 2);
}

TEST(Sm, ABarrierThatCountsThreadsWaitsForAllOfThem) {
  SmBench bench({"sm.barrier_counts_threads=true"});
  const Code code = kPrologue + Code{below(0, immediate(40)), onlyIf(predicate(0), kBarrier)};
  EXPECT_FALSE(bench.run(code, 40));
  EXPECT_THROW(bench.run(code, 41), std::runtime_error);
}

}  // namespace
}  // namespace warploom::test
