#include "tlm/isa/lanes/exact_number.hpp"

#include <algorithm>
#include <bit>

#include "tlm/isa/lanes/nan.hpp"
#include "tlm/isa/number_types.hpp"

namespace warploom::isa {
namespace {

using Kind = ExactNumber::Kind;
using Magnitude = __uint128_t;

struct FloatLayout {
  int fractionBits;
  int exponentBits;
  std::uint64_t nan;

  [[nodiscard]] int topExponentField() const { return (1 << exponentBits) - 1; }
  // Of a denormal's last bit.
  [[nodiscard]] int leastExponent() const { return 2 - (1 << (exponentBits - 1)) - fractionBits; }
};

FloatLayout layoutOf(Type type) {
  if (type == Type::F16) return {10, 5, kHalfNan};
  return type == Type::F32 ? FloatLayout{23, 8, kFloatNan} : FloatLayout{52, 11, kDoubleNan};
}

int widthOf(Magnitude magnitude) {
  const auto high = static_cast<std::uint64_t>(magnitude >> 64);
  return high != 0 ? 128 - std::countl_zero(high)
                   : 64 - std::countl_zero(static_cast<std::uint64_t>(magnitude));
}

std::uint64_t extend(std::uint64_t bits, Type type) {
  const unsigned unused = 64 - bitsOf(type);
  if (isSignedInteger(type)) return static_cast<std::int64_t>(bits << unused) >> unused;
  return bits << unused >> unused;
}

// The magnitude in units of 2^exponent. Lost bits set the lowest one.
Magnitude scaledTo(const ExactNumber& number, int exponent) {
  const int shift = exponent - number.exponent;
  if (number.magnitude == 0) return 0;
  if (shift <= 0) return number.magnitude << -shift;
  if (shift >= 128) return 1;
  const Magnitude kept = number.magnitude >> shift;
  return kept | Magnitude{kept << shift != number.magnitude};
}

bool roundsAway(bool negative, Rounding rounding) {
  return rounding == (negative ? Rounding::Down : Rounding::Up);
}

// The magnitude in units of 2^exponent, rounded.
Magnitude roundedTo(const ExactNumber& number, int exponent, Rounding rounding) {
  const Magnitude quarters = scaledTo(number, exponent - 2);
  if (rounding == Rounding::Nearest) return (quarters + 1 + (quarters >> 2 & 1)) >> 2;
  return (quarters + (roundsAway(number.negative, rounding) ? 3 : 0)) >> 2;
}

}  // namespace

ExactNumber unpack(std::uint64_t bits, Type type) {
  bits = extend(bits, type);
  if (!isFloatingPoint(type)) {
    const bool negative = isSignedInteger(type) && bits >> 63 != 0;
    return {.negative = negative, .magnitude = negative ? 0 - bits : bits};
  }
  const FloatLayout layout = layoutOf(type);
  const bool negative = bits >> (bitsOf(type) - 1) != 0;
  const std::uint64_t leadingOne = std::uint64_t{1} << layout.fractionBits;
  const std::uint64_t fraction = bits & (leadingOne - 1);
  const int field = static_cast<int>(bits >> layout.fractionBits) & layout.topExponentField();
  if (field == layout.topExponentField()) {
    return {fraction == 0 ? Kind::Infinite : Kind::Nan, negative};
  }
  if (field == 0) return {Kind::Finite, negative, layout.leastExponent(), fraction};
  return {Kind::Finite, negative, layout.leastExponent() + field - 1, leadingOne | fraction};
}

ExactNumber product(const ExactNumber& a, const ExactNumber& b) {
  Kind kind = std::max(a.kind, b.kind);
  if (kind == Kind::Infinite && (a.isZero() || b.isZero())) kind = Kind::Nan;
  return {kind, a.negative != b.negative, a.exponent + b.exponent, a.magnitude * b.magnitude};
}

ExactNumber sum(ExactNumber a, ExactNumber b, Rounding rounding) {
  const bool opposed = a.negative != b.negative;
  if (a.kind == Kind::Infinite && b.kind == Kind::Infinite && opposed) return {Kind::Nan};
  if (a.kind != Kind::Finite || b.kind != Kind::Finite) return a.kind > b.kind ? a : b;
  if (a.isZero() != b.isZero()) return a.isZero() ? b : a;

  constexpr int kWorkingBits = 126;
  const int top = std::max(a.exponent + widthOf(a.magnitude), b.exponent + widthOf(b.magnitude));
  for (ExactNumber* term : {&a, &b}) {
    term->magnitude = scaledTo(*term, top - kWorkingBits);
    term->exponent = top - kWorkingBits;
  }
  if (a.magnitude < b.magnitude) std::swap(a, b);
  a.magnitude = opposed ? a.magnitude - b.magnitude : a.magnitude + b.magnitude;
  if (opposed && a.magnitude == 0) a.negative = rounding == Rounding::Down;
  return a;
}

ExactNumber roundToWhole(ExactNumber number, Rounding rounding) {
  if (number.exponent >= 0) return number;
  return {number.kind, number.negative, 0, roundedTo(number, 0, rounding)};
}

std::uint64_t packFloat(const ExactNumber& number, Type type, Rounding rounding) {
  const FloatLayout layout = layoutOf(type);
  if (number.kind == Kind::Nan) return layout.nan;
  const std::uint64_t sign = std::uint64_t{number.negative} << (bitsOf(type) - 1);
  const auto infinity = static_cast<std::uint64_t>(layout.topExponentField())
                        << layout.fractionBits;
  if (number.kind == Kind::Infinite) return sign | infinity;
  if (number.isZero()) return sign;

  const int lastBit =
      std::max(number.exponent + widthOf(number.magnitude) - 1 - layout.fractionBits,
               layout.leastExponent());
  // The leading one, and a carry out of the rounding, both add to the exponent field.
  const Magnitude bits =
      (static_cast<Magnitude>(lastBit - layout.leastExponent()) << layout.fractionBits) +
      roundedTo(number, lastBit, rounding);
  if (bits < infinity) return sign | static_cast<std::uint64_t>(bits);
  const bool overflows = rounding == Rounding::Nearest || roundsAway(number.negative, rounding);
  return sign | (overflows ? infinity : infinity - 1);
}

std::uint64_t packInteger(const ExactNumber& number, Type type, bool clamp) {
  const bool huge =
      number.kind == Kind::Infinite || number.exponent + widthOf(number.magnitude) > 64;
  auto magnitude = huge ? ~std::uint64_t{0} : static_cast<std::uint64_t>(scaledTo(number, 0));
  if (clamp) {
    const bool isSigned = isSignedInteger(type);
    const std::uint64_t highest = ~std::uint64_t{0} >> (64 - bitsOf(type) + isSigned);
    magnitude = std::min(magnitude, !number.negative ? highest : isSigned ? highest + 1 : 0);
  }
  return extend(number.negative ? 0 - magnitude : magnitude, type);
}

}  // namespace warploom::isa
