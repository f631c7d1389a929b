// What GLSL calls the common functions, and those that find a bit.
#include <spirv/unified1/GLSL.std.450.h>

#include "toolchain/expand/bits.hpp"
#include "toolchain/spirv/operation.hpp"

namespace warploom::toolchain::spirv {
namespace {

using expand::Scalar;
using expand::Sign;
using isa::Compare;
using isa::Rounding;

constexpr unsigned kFractionBits = 23;
constexpr std::uint32_t kExponentMask = 0xffU << kFractionBits;
constexpr unsigned kBias = 127;

Words round(Operation& in, Rounding rounding) {
  return in.each([&](Operand a) { return in.emit.whole(a, rounding); });
}

Words fraction(Operation& in, Rounding rounding) {
  return in.each([&](Operand a) { return in.emit.minus(a, in.emit.whole(a, rounding)); });
}

Operand signOf(Maths& emit, const Operand& a) {
  const Operand ifPositive = emit.choose(emit.holds(Compare::Gt, a, single(0)), single(1), a);
  return emit.choose(emit.holds(Compare::Lt, a, single(0)), single(-1), ifPositive);
}

Operand smoothStep(Maths& emit, const Operand& from, const Operand& to, const Operand& a) {
  const Operand span = emit.minus(to, from);
  const Operand t = emit.saturate(emit.over(emit.minus(a, from), span));
  const Operand square = emit.times(t, t);
  return emit.times(square, emit.multiplyAdd(t, single(-2), single(3)));
}

Words minimum(Operation& in, Sign sign) {
  return in.each([&](Operand a, Operand b) { return in.emit.minimum(a, b, sign); });
}

Words maximum(Operation& in, Sign sign) {
  return in.each([&](Operand a, Operand b) { return in.emit.maximum(a, b, sign); });
}

Scalar clamp(Maths& emit, const Scalar& a, const Scalar& low, const Scalar& high, Sign sign) {
  return emit.minimum(emit.maximum(a, low, sign), high, sign);
}

Words clamp(Operation& in, Sign sign) {
  return in.each(
      [&](Operand a, Operand low, Operand high) { return clamp(in.emit, a, low, high, sign); });
}

// All the significands, then all the exponents. A denormal counts as zero.
Words splitExponents(Operation& in) {
  Maths& emit = in.emit;
  Words exponents;
  Words result = in.each([&](Operand a) {
    const Scalar field = emit.bitAnd(a, kExponentMask);
    const Operand isZero = emit.compare(Compare::Eq, field, 0);
    const Scalar exponent = emit.subtract(emit.shiftRight(field, kFractionBits), kBias - 1);
    exponents.push_back(emit.select(isZero, 0, exponent).low);
    return emit.select(isZero, 0, emit.bitOr(emit.bitAnd(a, ~kExponentMask), single(0.5F)));
  });
  result.insert(result.end(), exponents.begin(), exponents.end());
  return result;
}

// In two steps, since the whole power of two need not be a float.
Operand scaleByPower(Maths& emit, Operand a, const Operand& exponent) {
  constexpr std::uint32_t kReach = 2 * (kBias - 1);
  const Scalar power = clamp(emit, exponent, 0 - kReach, kReach, Sign::Signed);
  const Scalar half = emit.shiftRight(power, 1, Sign::Signed);
  for (const Scalar& step : {half, emit.subtract(power, half)}) {
    a = emit.times(a, emit.shiftLeft(emit.add(step, kBias), kFractionBits).low);
  }
  return a;
}

Result ofIntegers(Operation& in) {
  Maths& emit = in.emit;
  switch (in.extendedOp()) {
    case GLSLstd450SAbs: return in.each([&](Operand a) { return emit.magnitude(a); });
    case GLSLstd450SSign:
      return in.each([&](Operand a) { return clamp(emit, a, ~0U, 1, Sign::Signed); });
    case GLSLstd450UMin: return minimum(in, Sign::Unsigned);
    case GLSLstd450SMin: return minimum(in, Sign::Signed);
    case GLSLstd450UMax: return maximum(in, Sign::Unsigned);
    case GLSLstd450SMax: return maximum(in, Sign::Signed);
    case GLSLstd450UClamp: return clamp(in, Sign::Unsigned);
    case GLSLstd450SClamp: return clamp(in, Sign::Signed);
    case GLSLstd450FindUMsb:
      return in.each([&](Operand a) { return expand::highestSetBit(emit, a); });
    case GLSLstd450FindSMsb:
      return in.each([&](Operand a) {
        return expand::highestSetBit(emit, emit.bitXor(a, emit.shiftRight(a, 31, Sign::Signed)));
      });
    case GLSLstd450FindILsb:
      return in.each([&](Operand a) {
        return expand::highestSetBit(emit, emit.bitAnd(a, emit.subtract(0, a)));
      });
    default: return std::nullopt;
  }
}

}  // namespace

Result commonFunction(Operation& in) {
  Maths& emit = in.emit;
  switch (in.extendedOp()) {
    case GLSLstd450Round:
    case GLSLstd450RoundEven: return round(in, Rounding::Nearest);
    case GLSLstd450Trunc: return round(in, Rounding::Zero);
    case GLSLstd450Floor: return round(in, Rounding::Down);
    case GLSLstd450Ceil: return round(in, Rounding::Up);
    case GLSLstd450Fract: return fraction(in, Rounding::Down);
    case GLSLstd450Modf: return fraction(in, Rounding::Zero);
    case GLSLstd450FAbs: return in.each([&](Operand a) { return emit.withoutSign(a); });
    case GLSLstd450FSign: return in.each([&](Operand a) { return signOf(emit, a); });
    case GLSLstd450FMin: return in.each([&](Operand a, Operand b) { return emit.least(a, b); });
    case GLSLstd450FMax: return in.each([&](Operand a, Operand b) { return emit.greatest(a, b); });
    case GLSLstd450FClamp:
      return in.each([&](Operand a, Operand low, Operand high) {
        return emit.least(emit.greatest(a, low), high);
      });
    case GLSLstd450FMix:
      return in.each([&](Operand a, Operand b, Operand weight) {
        return emit.multiplyAdd(emit.minus(b, a), weight, a);
      });
    case GLSLstd450Step:
      return in.each([&](Operand edge, Operand a) {
        return emit.choose(emit.holds(Compare::Lt, a, edge), single(0), single(1));
      });
    case GLSLstd450SmoothStep:
      return in.each(
          [&](Operand from, Operand to, Operand a) { return smoothStep(emit, from, to, a); });
    case GLSLstd450Fma:
      return in.each([&](Operand a, Operand b, Operand c) { return emit.multiplyAdd(a, b, c); });
    case GLSLstd450FrexpStruct: return splitExponents(in);
    case GLSLstd450Ldexp:
      return in.each([&](Operand a, Operand power) { return scaleByPower(emit, a, power); });
    default: return ofIntegers(in);
  }
}

}  // namespace warploom::toolchain::spirv
