// The RTL, the model's vector code and the reference agree bit for bit.
#include <gtest/gtest.h>

#include <algorithm>

#include "rtl/control_word.hpp"
#include "tests/rtl/sv/bench.hpp"
#include "tlm/isa/table.hpp"

namespace warploom::rtl {
namespace {

using isa::Opcode;

TEST(ControlWord, ExistsForTheCoveredOpcodesOnly) {
  const std::vector<Opcode> covered = coveredOpcodes();
  for (std::uint8_t number = 0; Opcode{number} != Opcode::Count; ++number) {
    const Opcode opcode{number};
    EXPECT_EQ(controlWordOf({.opcode = opcode}).has_value(),
              std::ranges::count(covered, opcode) == 1)
        << isa::info(opcode).name;
  }
}

// Users' own RTL relies on the layout in docs/rtl.md.
TEST(ControlWord, HasTheDocumentedLayout) {
  using isa::makeInstruction;
  const isa::Modifiers floats{.rounding = isa::Rounding::Down, .flush = true};
  EXPECT_EQ(controlWordOf(makeInstruction(Opcode::Ffma, floats, 0b10'00'01)),
            21U | 0b001U << 5 | 0b100U << 8 | 2U << 11 | 1U << 13);
  EXPECT_EQ(controlWordOf(makeInstruction(Opcode::Fadd, {.saturate = true})), 18U | 1U << 14);
  EXPECT_EQ(controlWordOf(makeInstruction(Opcode::Imad, {.high = true})), 7U | 1U << 16);
  EXPECT_EQ(controlWordOf(makeInstruction(Opcode::Imad16, {.highA = true})), 5U | 1U << 17);
  EXPECT_EQ(controlWordOf(makeInstruction(Opcode::Imad16, {.highB = true})), 5U | 1U << 18);
  const isa::Modifiers integers{
      .type = isa::Type::S32, .compare = isa::Compare::Le, .logic = isa::Logic::Or};
  EXPECT_EQ(controlWordOf(makeInstruction(Opcode::Isetp, integers)),
            16U | 1U << 15 | 0b0011U << 19 | 1U << 23);
}

TEST(ControlWord, LeavesNegatingPredicatesToTheSm) {
  isa::Instruction instruction = isa::makeInstruction(Opcode::Plop);
  instruction.src[0].negate = instruction.src[1].negate = true;
  EXPECT_EQ(controlWordOf(instruction), 17U);
}

TEST(SpArray, AgreesOnEveryPairingOfSpecialValues) {
  Bench bench;
  for (const Opcode opcode : coveredOpcodes()) {
    EXPECT_EQ(bench.firstFault(specialValues(opcode)), "");
  }
}

void expectAgreement(Aim aim) {
  EXPECT_EQ(Bench().firstFault(CaseGenerator(1).aimed(aim, 2000)), "");
}

TEST(SpArray, AgreesOnCancellation) {
  expectAgreement(Aim::Cancellation);
}
TEST(SpArray, AgreesOnTies) {
  expectAgreement(Aim::Ties);
}
TEST(SpArray, AgreesOnOverflow) {
  expectAgreement(Aim::Overflow);
}
TEST(SpArray, AgreesOnUnderflow) {
  expectAgreement(Aim::Underflow);
}

TEST(SpArray, AgreesOnAMillionRandomCases) {
  Bench bench;
  EXPECT_EQ(bench.firstFault(CaseGenerator(0).mixed(1'000'000)), "");
  EXPECT_EQ(bench.totals().cases, 1'000'000U);
}

class Shapes : public testing::TestWithParam<DatapathShape> {};

TEST_P(Shapes, KeepTheirLatencyAndSurviveStallsAndResets) {
  const Workload workload = CaseGenerator(2).mixed(20'000);
  Bench bench(GetParam());
  EXPECT_EQ(bench.firstFault(workload), "");
  EXPECT_EQ(bench.firstFault(workload, {.bubbles = 500}), "");
  EXPECT_EQ(bench.firstFault(workload, {.stalls = 900}), "");
  EXPECT_EQ(bench.firstFault(workload, kRoughTraffic), "");
  EXPECT_EQ(bench.totals().cases, 80'000U);
  EXPECT_GT(bench.totals().held, 0U);
  EXPECT_GT(bench.totals().dropped, 0U);
}

// No register between the steps, some, and all with plain delay after them.
INSTANTIATE_TEST_SUITE_P(SpArray, Shapes,
                         testing::Values(DatapathShape{1, 1}, kDefaultShape, DatapathShape{3, 11}),
                         [](const auto& test) {
                           return std::to_string(test.param.lanes) + "LanesDepth" +
                                  std::to_string(test.param.depth);
                         });

}  // namespace
}  // namespace warploom::rtl
