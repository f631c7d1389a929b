// Taking floats of either width apart, and putting them together with one rounding.
#pragma once

#include <cstdint>

#include "toolchain/expand/emitter.hpp"

namespace warploom::toolchain::expand {

inline constexpr std::uint32_t kSignBit = 0x8000'0000;

struct FloatFormat {
  bool wide;
  unsigned fractionBits;
  std::uint32_t bias;

  [[nodiscard]] constexpr unsigned exponentShift() const { return fractionBits % 32; }  // top word
  [[nodiscard]] constexpr std::uint32_t specialExponent() const { return 2 * bias + 1; }
  [[nodiscard]] constexpr std::uint32_t implicitBit() const { return 1U << exponentShift(); }
};

inline constexpr FloatFormat kSingle{.wide = false, .fractionBits = 23, .bias = 127};
inline constexpr FloatFormat kDouble{.wide = true, .fractionBits = 52, .bias = 1023};

inline const FloatFormat& formatOf(const Scalar& value) {
  return value.isWide() ? kDouble : kSingle;
}

struct Unpacked {
  Scalar normal;           // the value; a denormal is scaled up into the normal range, or flushed
  ir::Operand isOrdinary;  // not zero, infinite or NaN; only then does the rest mean anything
  Scalar exponent;         // unbiased
  Scalar mantissa;         // a float in [1, 2)
};

Unpacked unpack(Emitter& emit, const Scalar& value, bool flush);

// A float in [1, 2] as an integer, counted in units of its last place.
Scalar significandOf(Emitter& emit, const Scalar& mantissa);

// Multiplies a normal float by 2^power, where the product is normal too.
Scalar scaleExponent(Emitter& emit, const Scalar& value, const Scalar& power);

Scalar copySign(Emitter& emit, const Scalar& magnitude, const Scalar& sign);

struct Unrounded {
  Scalar sign;         // a word: kSignBit or zero
  Scalar exponent;     // unbiased
  Scalar significand;  // with two more bits at the bottom: a half, and whether anything is below
};

// Brings the exponent into range, so that rounding overflows and underflows as IEEE 754 says.
Unrounded limitRange(Emitter& emit, const Unrounded& value);
Scalar roundAndPack(Emitter& emit, const Unrounded& value, isa::Rounding rounding);

}  // namespace warploom::toolchain::expand
