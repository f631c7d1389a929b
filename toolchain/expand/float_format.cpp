#include "toolchain/expand/float_format.hpp"

namespace warploom::toolchain::expand {
namespace {

using ir::Operand;
using isa::Compare;
using isa::Rounding;

constexpr unsigned kDenormalLift = 64;

Scalar exponentField(Emitter& emit, const Scalar& value) {
  const FloatFormat& format = formatOf(value);
  return emit.bitAnd(emit.shiftRight(value.top(), format.exponentShift()),
                     format.specialExponent());
}

// What to add below the last place before truncating.
Scalar roundingIncrement(Emitter& emit, const Unrounded& value, Rounding rounding) {
  if (rounding == Rounding::Zero) return 0;
  if (rounding == Rounding::Nearest) {
    return emit.add(emit.bitAnd(emit.shiftRight(value.significand.low, 2), 1), 1);
  }
  const Compare awayFromZero = rounding == Rounding::Up ? Compare::Eq : Compare::Ne;
  return emit.select(emit.compare(awayFromZero, value.sign, 0), 3, 0);
}

}  // namespace

Unpacked unpack(Emitter& emit, const Scalar& value, bool flush) {
  const FloatFormat& format = formatOf(value);
  const Scalar normal = emit.variable(value);
  const Scalar bias = emit.variable(format.bias);
  emit.when(emit.compare(Compare::Eq, exponentField(emit, value), 0), [&] {
    const Operand lift = emit.real(0x1p64, format.wide);
    emit.assign(normal, emit.fmul(emit.pack(value), lift, {.flush = flush}));
    emit.assign(bias, format.bias + kDenormalLift);
  });
  const Scalar field = exponentField(emit, normal);
  const Scalar fraction = emit.bitAnd(normal.top(), format.implicitBit() - 1);
  return {
      .normal = normal,
      .isOrdinary =
          emit.compare(Compare::Lt, emit.subtract(field, 1), format.specialExponent() - 1),
      .exponent = emit.subtract(field, bias),
      .mantissa = normal.withTop(emit.bitOr(fraction, format.bias << format.exponentShift())),
  };
}

Scalar significandOf(Emitter& emit, const Scalar& mantissa) {
  const FloatFormat& format = formatOf(mantissa);
  return mantissa.withTop(
      emit.subtract(mantissa.top(), (format.bias - 1) << format.exponentShift()));
}

Scalar scaleExponent(Emitter& emit, const Scalar& value, const Scalar& power) {
  return value.withTop(
      emit.add(value.top(), emit.shiftLeft(power, formatOf(value).exponentShift())));
}

Scalar copySign(Emitter& emit, const Scalar& magnitude, const Scalar& sign) {
  const Scalar cleared = emit.bitAnd(magnitude.top(), ~kSignBit);
  return magnitude.withTop(emit.bitOr(cleared, emit.bitAnd(sign.top(), kSignBit)));
}

Unrounded limitRange(Emitter& emit, const Unrounded& value) {
  const FloatFormat& format = formatOf(value.significand);
  const Scalar lowest = 1 - format.bias;
  const Scalar exponent =
      emit.minimum(emit.maximum(value.exponent, lowest, Sign::Signed), format.bias, Sign::Signed);
  const Scalar significand = emit.variable(value.significand);
  emit.when(emit.compare(Compare::Ne, exponent, value.exponent), [&] {
    const Scalar deficit = emit.subtract(exponent, value.exponent);
    const Scalar kept = emit.shiftRight(significand, deficit);
    const Operand lostBits = emit.compare(Compare::Ne, emit.shiftLeft(kept, deficit), significand);
    const Scalar denormal = emit.bitOr(kept, emit.select(lostBits, 1, 0));
    // Just above the largest float: it rounds to that or to infinity.
    const Scalar allOnes = constant((std::uint64_t{8} << format.fractionBits) - 1, format.wide);
    const Operand overflows = emit.compare(Compare::Lt, deficit, 0, Sign::Signed);
    emit.assign(significand, emit.select(overflows, allOnes, denormal));
  });
  return {value.sign, exponent, significand};
}

// The significand's leading bit, or a carry out of it, adds to the exponent field.
Scalar roundAndPack(Emitter& emit, const Unrounded& value, Rounding rounding) {
  const Scalar increment = roundingIncrement(emit, value, rounding);
  const Scalar rounded = emit.shiftRight(emit.add(value.significand, increment), 2);
  const Scalar field = emit.add(value.exponent, formatOf(rounded).bias - 1);
  const Scalar magnitude = scaleExponent(emit, rounded, field);
  return magnitude.withTop(emit.bitOr(magnitude.top(), value.sign));
}

}  // namespace warploom::toolchain::expand
