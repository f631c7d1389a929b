// Numbers held as integers, for the forms that host arithmetic cannot round as asked.
#pragma once

#include <cstdint>

#include "tlm/isa/instruction.hpp"

namespace warploom::isa {

// A finite one is magnitude * 2^exponent, with a sign.
struct ExactNumber {
  enum class Kind : std::uint8_t { Finite, Infinite, Nan };

  Kind kind = Kind::Finite;
  bool negative = false;
  int exponent = 0;
  __uint128_t magnitude = 0;

  [[nodiscard]] bool isZero() const { return kind == Kind::Finite && magnitude == 0; }
};

// Ignores the bits above the type's own.
ExactNumber unpack(std::uint64_t bits, Type type);

// Of two unpacked numbers.
ExactNumber product(const ExactNumber& a, const ExactNumber& b);

// Of unpacked numbers or their products. Bits too small to keep are merged into the lowest one,
// which no rounding can tell from the exact sum. `rounding` decides the sign of a zero.
ExactNumber sum(ExactNumber a, ExactNumber b, Rounding rounding);

ExactNumber roundToWhole(ExactNumber number, Rounding rounding);

std::uint64_t packFloat(const ExactNumber& number, Type type, Rounding rounding);

// A whole number that is not NaN, clamped or wrapped to the type and extended to 64 bits.
std::uint64_t packInteger(const ExactNumber& number, Type type, bool clamp);

}  // namespace warploom::isa
