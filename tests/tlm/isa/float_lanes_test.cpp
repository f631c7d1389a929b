// Floating-point arithmetic, conversions and the SFU against MPFR and the rules in docs/isa.md.
#include <gtest/gtest.h>

#include <algorithm>
#include <cfenv>

#include "firmware/include/warploom/graphics.h"
#include "tests/support/lane_bench.hpp"
#include "tests/support/lane_reference.hpp"
#include "tests/support/real.hpp"
#include "tlm/isa/lanes/float_environment.hpp"
#include "tlm/isa/lanes/lanes.hpp"
#include "tlm/isa/table.hpp"
#include "tlm/isa/warp/interpolation.hpp"

namespace warploom::isa {
namespace {

using enum Opcode;
using enum Type;

constexpr std::array kRoundings{Rounding::Nearest, Rounding::Zero, Rounding::Down, Rounding::Up};
constexpr std::array kSomeSigns{0b000000U, 0b011011U, 0b100100U};

Type typeOf(Opcode opcode) {
  return info(opcode).unit == Unit::Dp ? F64 : F32;
}

// Adds inputs whose c all but cancels the product, which shows every bit that was kept of it.
LaneInputs arithmeticInputs(Type type, unsigned count) {
  LaneInputs inputs = inputsOf(type, count);
  const std::size_t original = inputs.size();
  for (std::size_t i = 0; i < original; i += 3) {
    const LaneInput input = inputs[i];
    const double product = valueOf(input[0], type) * valueOf(input[1], type);
    inputs.push_back({input[0], input[1], bitsOfValue(-product, type) ^ i % 4});
  }
  return inputs;
}

class Arithmetic : public testing::TestWithParam<Opcode> {};

TEST_P(Arithmetic, MatchesMpfrInEveryForm) {
  const Opcode opcode = GetParam();
  const LaneInputs inputs = arithmeticInputs(typeOf(opcode), 4000);
  for (const Rounding rounding : kRoundings) {
    for (const std::uint32_t flags : {0U, 0U + modifier::kFlush, 0U + modifier::kSaturate,
                                      modifier::kFlush + modifier::kSaturate}) {
      if ((flags & ~info(opcode).modifiers) != 0) continue;
      const Modifiers modifiers{.rounding = rounding,
                                .flush = (flags & modifier::kFlush) != 0,
                                .saturate = (flags & modifier::kSaturate) != 0};
      for (const unsigned signs : kSomeSigns) {
        const Instruction instruction = makeInstruction(opcode, modifiers, signs);
        expectReference(instruction, inputs);
      }
    }
  }
}

INSTANTIATE_TEST_SUITE_P(FloatLanes, Arithmetic,
                         testing::Values(Fadd, Fmul, Fmad, Ffma, Dadd, Dmul, Dfma),
                         [](const auto& test) { return std::string(isa::info(test.param).name); });

double evaluate(Opcode opcode, double a, double b = 0, double c = 0) {
  const LaneInput input{bitsOfValue(a, F32), bitsOfValue(b, F32), bitsOfValue(c, F32)};
  return valueOf(runLanes(makeInstruction(opcode), {input})[0].value, F32);
}

TEST(FloatLanes, MadCutsItsProductButKeepsItsExponent) {
  // (1.5 + 2^-23)^2 = 2.25 + 1.5 ulp + 2^-46, where an ulp is 2^-22.
  const double x = 1.5 + 0x1p-23;
  EXPECT_EQ(evaluate(Fmad, x, x, -2.25), 0x1p-22);
  EXPECT_EQ(evaluate(Fmad, x, x, 0), 2.25 + 0x2p-22);
  EXPECT_EQ(evaluate(Fmad, 0x1p64, 0x1p64, -0x1p127), 0x1p127);
  EXPECT_EQ(evaluate(Fmad, 0x1p-65, 0x1p-65, 0x1p-126), 0x1.1p-126);
}

TEST(FloatLanes, MinimumAndMaximumMatchMpfr) {
  for (const Opcode opcode : {Fmin, Fmax, Dmin, Dmax}) {
    const Type type = typeOf(opcode);
    for (const unsigned signs : kSomeSigns) {
      const Instruction instruction =
          makeInstruction(opcode, {.flush = type == F32 && signs % 2 == 1}, signs);
      expectReference(instruction, inputsOf(type, 500));
    }
  }
}

TEST(FloatLanes, ComparisonsMatchTheHost) {
  for (const Opcode opcode : {Fsetp, Dsetp}) {
    const LaneInputs inputs = inputsOf(typeOf(opcode), 200);
    for (std::uint8_t compare = 0; compare < 14; ++compare) {
      for (const unsigned signs : kSomeSigns) {
        const bool flush = opcode == Fsetp && signs % 2 == 1;
        const Instruction instruction = makeInstruction(
            opcode, {.compare = Compare{compare}, .logic = Logic::Xor, .flush = flush}, signs);
        expectReference(instruction, inputs);
      }
    }
  }
}

std::uint64_t halfReference(const Instruction& instruction, const LaneInput& input,
                            unsigned shift) {
  const auto source = [&](unsigned position) {
    return valueOf(input[position] >> shift & 0xffff, F16, instruction.src[position]);
  };
  Real x(source(0), 128);
  (instruction.opcode == Hadd ? mpfr_add_d : mpfr_mul_d)(x.get(), x.get(), source(1), MPFR_RNDN);
  if (instruction.opcode == Hfma) mpfr_add_d(x.get(), x.get(), source(2), MPFR_RNDN);
  return bitsOfValue(x.roundedTo(F16, Rounding::Nearest), F16) << shift;
}

TEST(FloatLanes, BothHalvesOfAWordMatchMpfr) {
  LaneInputs halves = inputsOf(F16, 4000);
  for (std::uint64_t fraction = 0; fraction < 512; ++fraction) {
    // Times 1.5, an odd number is a tie, which an addend far below a float's last place breaks.
    halves.push_back({0x5801 + fraction / 2 * 2, 0x3e00, fraction % 2 * 0x8000 + 1});
    halves.push_back({0x3c00 + fraction, 0x3c00 + fraction, 0xbc00 + 2 * fraction});  // cancels
  }
  LaneInputs inputs = halves;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    for (unsigned position = 0; position < 3; ++position)
      inputs[i][position] |= halves[halves.size() - 1 - i][position] << 16;
  }
  for (const Opcode opcode : {Hadd, Hmul, Hfma}) {
    for (const unsigned signs : kSomeSigns) {
      const Instruction instruction = makeInstruction(opcode, {}, signs);
      expectLanes(instruction, inputs, [&](const LaneInput& input) {
        return LaneOutput{halfReference(instruction, input, 0) |
                          halfReference(instruction, input, 16)};
      });
    }
  }
}

TEST(FloatLanes, DerivativesSubtractWithinAQuadWhicheverLanesAreActive) {
  for (const unsigned lanes : {16U, 32U, 64U}) {
    for (const Opcode opcode : {Ddx, Ddy}) {
      // Quad q holds q + (1, 3, 8, 20) * (q + 1), and the result replaces it.
      const auto given = [](unsigned lane) {
        const unsigned quad = lane / 4;
        return quad + std::array{1, 3, 8, 20}[lane % 4] * (quad + 1);
      };
      const std::array steps = opcode == Ddx ? std::array{2, 2, 12, 12} : std::array{7, 17, 7, 17};
      alignas(64) std::array<std::uint32_t, kMaxLanes> row{};
      for (unsigned lane = 0; lane < lanes; ++lane) row[lane] = bitsOfValue(given(lane), F32);
      LaneOperands operands{.source = {row.data()},
                            .result = row.data(),
                            .mask = 0x6d3c'0e97'a5b8'421f & firstLanes(lanes),
                            .lanes = lanes};
      const Instruction instruction = makeInstruction(opcode);
      laneFunction(instruction)(instruction, operands);
      for (unsigned lane = 0; lane < lanes; ++lane) {
        const unsigned step = steps[lane % 4] * (lane / 4 + 1);
        const bool isActive = (operands.mask >> lane & 1) != 0;
        EXPECT_EQ(valueOf(row[lane], F32), isActive ? step : given(lane)) << lane;
      }
    }
  }
}

TEST(FloatLanes, InterpolationTakesEachQuadsPlaneAtItsPixels) {
  struct Inputs {
    std::array<WlQuad, 2> quads{{{0, 0, 32, 1, 0.5F, 1.5F}, {0, 0, 44, 1, -2, 0}}};
    std::array<WlPlane, 3> planes{{{}, {1, 2, 8}, {100, -1, 10}}};
  };
  Block block;
  const auto bytes = std::bit_cast<std::array<std::uint8_t, sizeof(Inputs)>>(Inputs{});
  block.shared.assign(bytes.begin(), bytes.end());
  Warp warp;
  warp.lanes = 16;
  warp.block = &block;
  Instruction ipa{
      Ipa, {reg(0)}, {memory(OperandKind::Shared, kZeroRegister, sizeof(WlPlane)), reg(1)}};
  alignas(64) std::array<std::uint32_t, kMaxLanes> row{};
  alignas(64) std::array<std::uint32_t, kMaxLanes> factors{};
  factors.fill(bitsOfValue(0.5, F32));
  ASSERT_FALSE(interpolate(ipa, warp, 0xff, row.data()));
  LaneOperands operands{
      .source = {row.data(), factors.data()}, .result = row.data(), .mask = 0xff, .lanes = 16};
  laneFunction(ipa)(ipa, operands);
  const std::array expected{7., 8., 11., 12., 51., 50.5, 56., 55.5};
  for (unsigned lane = 0; lane < expected.size(); ++lane)
    EXPECT_EQ(valueOf(row[lane], F32), expected[lane]) << lane;

  ipa.src[0].value += sizeof(WlPlane);
  const Fault fault = interpolate(ipa, warp, 0xff, row.data());
  EXPECT_EQ(fault.kind, FaultKind::SharedOutOfRange);
  EXPECT_EQ(fault.thread, 4U);
}

// Conversions.

__int128_t wrapped(__int128_t x, Type type) {
  const __int128_t count = __int128_t{1} << bitsOf(type);
  const __int128_t low = x & (count - 1);
  return isSignedInteger(type) && low >= count / 2 ? low - count : low;
}

void setSource(Real& x, const Instruction& instruction, std::uint64_t bits) {
  const Type type = instruction.modifiers.sourceType;
  const Operand& source = instruction.src[0];
  if (isFloatingPoint(type)) {
    const bool flush = instruction.modifiers.flush && type == F32;
    mpfr_set_d(x.get(), flushedIf(flush, valueOf(bits, type, source)), MPFR_RNDN);
    return;
  }
  __int128_t value = wrapped(bits, type);
  if (source.absolute && value < 0) value = -value;
  if (source.negate) value = -value;
  mpfr_set_uj(x.get(), static_cast<std::uint64_t>(value < 0 ? -value : value), MPFR_RNDN);
  mpfr_setsign(x.get(), x.get(), value < 0, MPFR_RNDN);
}

__int128_t toInteger(Real& x, const Modifiers& modifiers) {
  const __int128_t half = __int128_t{1} << (bitsOf(modifiers.type) - 1);
  if (mpfr_nan_p(x.get()))
    return modifiers.sourceType == F64 || bitsOf(modifiers.type) == 64 ? half : 0;
  mpfr_rint(x.get(), x.get(), modeOf(modifiers.rounding));
  const bool negative = mpfr_signbit(x.get());
  mpfr_abs(x.get(), x.get(), MPFR_RNDN);
  const __int128_t size = mpfr_get_uj(x.get(), MPFR_RNDN);  // saturates
  const __int128_t value = negative ? -size : size;
  if (!modifiers.saturate && !isFloatingPoint(modifiers.sourceType)) return value;
  const __int128_t lowest = isSignedInteger(modifiers.type) ? -half : 0;
  return std::clamp(value, lowest, lowest + 2 * half - 1);
}

LaneOutput conversion(const Instruction& instruction, const LaneInput& input) {
  const Modifiers& modifiers = instruction.modifiers;
  const Type type = modifiers.type;
  Real x(0, 64);
  setSource(x, instruction, input[0]);
  if (!isFloatingPoint(type)) {
    const auto bits = static_cast<std::uint64_t>(wrapped(toInteger(x, modifiers), type));
    return {bitsOf(type) == 64 ? bits : bits & 0xffff'ffff};
  }
  if (modifiers.integral) mpfr_rint(x.get(), x.get(), modeOf(modifiers.rounding));
  const double result =
      flushedIf(modifiers.flush && type == F32, x.roundedTo(type, modifiers.rounding));
  return {bitsOfValue(saturatedIf(modifiers.saturate, result), type)};
}

LaneInputs conversionInputs(Type from) {
  LaneInputs inputs = inputsOf(from, 512);
  inputs.erase(inputs.begin() + 40, inputs.end() - 512);  // One round of the edge values is enough.
  if (from != F32 && from != F64) return inputs;
  for (const int power :
       {-150, -149, -126, -25, -24, -14, 7, 8, 15, 16, 23, 31, 32, 52, 63, 64, 128}) {
    for (const double sign : {-1.0, 1.0}) {
      const std::uint64_t bits = bitsOfValue(std::ldexp(sign, power), from);
      inputs.insert(inputs.end(), {{bits - 1}, {bits}, {bits + 1}});
    }
  }
  return inputs;
}

TEST(FloatLanes, ConversionsMatchMpfrBetweenAllTypes) {
  constexpr std::array kNumbers{U32, S32, U8, S8, U16, S16, U64, S64, F16, F32, F64};
  for (const Type from : kNumbers) {
    const LaneInputs inputs = conversionInputs(from);
    for (const Type to : kNumbers) {
      const auto check = [&](Modifiers modifiers, unsigned signs) {
        modifiers.type = to;
        modifiers.sourceType = from;
        const Instruction instruction = makeInstruction(Cvt, modifiers, signs);
        expectLanes(instruction, inputs,
                    [&](const LaneInput& in) { return conversion(instruction, in); });
      };
      for (unsigned form = 0; form < 4; ++form) {
        const Rounding rounding = kRoundings[form];
        check({.rounding = rounding}, 0);
        check({.rounding = rounding, .flush = true}, 3 - form);
        check({.rounding = rounding, .saturate = true}, form);
        if (!isFloatingPoint(from) || !isFloatingPoint(to)) continue;
        check({.rounding = rounding, .flush = form == 2, .integral = true}, form % 2);
      }
    }
  }
}

// The SFU. Its error bounds are those of docs/isa.md, which lie inside NVIDIA's.

struct SpecialFunction {
  Opcode opcode;
  int (*reference)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
  double ulps;
};

int sineOfTurns(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t mode) {
  return mpfr_sinu(result, x, 1, mode);
}
int cosineOfTurns(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t mode) {
  return mpfr_cosu(result, x, 1, mode);
}
int reciprocal(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t mode) {
  return mpfr_ui_div(result, 1, x, mode);
}
int reciprocalRoot(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t mode) {
  mpfr_sqrt(result, x, mode);  // Unlike mpfr_rec_sqrt, this keeps the sign of -0.
  return reciprocal(result, result, mode);
}

void expectWithinBound(const SpecialFunction& function, const Instruction& instruction) {
  const bool flush = instruction.modifiers.flush;
  const LaneInputs inputs = inputsOf(F32, 20'000);
  const auto outputs = runLanes(instruction, inputs);
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const double a = flushedIf(flush, valueOf(inputs[i][0], F32, instruction.src[0]));
    Real x(a, 53);
    function.reference(x.get(), x.get(), MPFR_RNDN);
    const double exact = x.roundedTo(F64, Rounding::Nearest);
    const double rounded = flushedIf(flush, x.roundedTo(F32, Rounding::Nearest));
    if (!std::isfinite(rounded)) {
      ASSERT_EQ(outputs[i].value, bitsOfValue(rounded, F32)) << a;
    } else if (rounded == 0) {
      ASSERT_EQ(valueOf(outputs[i].value, F32), 0) << a;
    } else {
      const double ulp = std::ldexp(1, std::max(std::ilogb(exact), -126) - 23);
      ASSERT_NEAR(valueOf(outputs[i].value, F32), exact, function.ulps * ulp) << a;
    }
  }
}

TEST(SpecialLanes, StayInsideTheirErrorBounds) {
  for (const SpecialFunction& function : std::vector<SpecialFunction>{{Rcp, reciprocal, 0.5},
                                                                      {Rsq, reciprocalRoot, 1.5},
                                                                      {Lg2, mpfr_log2, 0.52},
                                                                      {Ex2, mpfr_exp2, 0.52},
                                                                      {Sin, sineOfTurns, 0.52},
                                                                      {Cos, cosineOfTurns, 0.52}}) {
    SCOPED_TRACE(info(function.opcode).name);
    expectWithinBound(function, makeInstruction(function.opcode));
    expectWithinBound(function, makeInstruction(function.opcode, {.flush = true}, 3));
    expectWithinBound(function, makeInstruction(function.opcode, {.flush = true}));
  }
}

TEST(SpecialLanes, AreExactAtPowersOfTwo) {
  for (int power = -63; power <= 63; ++power) {
    const double x = std::ldexp(1, power);
    EXPECT_EQ(evaluate(Rcp, x), 1 / x);
    EXPECT_EQ(evaluate(Rsq, x * x), 1 / x);
    EXPECT_EQ(evaluate(Lg2, x), power);
    EXPECT_EQ(evaluate(Ex2, power), x);
  }
  EXPECT_EQ(evaluate(Sin, -0.25), -1);
  EXPECT_EQ(evaluate(Cos, 0), 1);
  EXPECT_TRUE(std::signbit(evaluate(Sin, -0.0)));
}

TEST(FloatEnvironment, ShieldsTheModelAndTheProgramFromEachOther) {
  std::feclearexcept(FE_ALL_EXCEPT);
  std::fesetround(FE_UPWARD);
  {
    const ScopedFloatEnvironment environment;
    EXPECT_EQ(evaluate(Fadd, 1, 0x1p-30), 1);
  }
  EXPECT_EQ(std::fetestexcept(FE_ALL_EXCEPT), 0);
  EXPECT_EQ(std::fegetround(), FE_UPWARD);
  std::fesetround(FE_TONEAREST);
}

}  // namespace
}  // namespace warploom::isa
