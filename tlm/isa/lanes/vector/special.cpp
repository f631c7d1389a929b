// The SFU's functions. They use only operations that IEEE 754 defines exactly, never the host's
// maths library, so every host gives the same bits. Series are summed in doubles.
#include <limits>
#include <numbers>

#include "tlm/isa/lanes/vector/float_formats.hpp"
#include "tlm/isa/lanes/vector/functions.hpp"

WARPLOOM_BEGIN_PATH
namespace warploom::isa::WARPLOOM_PATH {
namespace {

constexpr float kInfinity = std::numeric_limits<float>::infinity();
constexpr unsigned kFractionBits = 52;

// The coefficients run from the constant term upwards.
template <class... Rest>
WARPLOOM_INLINE Doubles polynomial(Doubles x, double first, Rest... rest) {
  if constexpr (sizeof...(rest) == 0) {
    return splat<Doubles>(first);
  } else {
    return first + x * polynomial(x, rest...);
  }
}

WARPLOOM_INLINE Floats reciprocal(Floats x) {
  return 1 / x;
}

WARPLOOM_INLINE Floats reciprocalRoot(Floats x) {
  return 1 / squareRoot(x);
}

// x = m * 2^e with m within a factor sqrt(2) of one; ln m = 2 atanh((m - 1) / (m + 1)).
WARPLOOM_INLINE Doubles logarithmOfPositive(Doubles x) {
  constexpr auto kOne = std::bit_cast<std::uint64_t>(1.0);
  constexpr auto kRootHalf = std::bit_cast<std::uint64_t>(std::numbers::sqrt2 / 2);
  const Longs biased = (as<Longs>(x) + (kOne - kRootHalf)) >> kFractionBits;
  const auto m = as<Doubles>(as<Longs>(x) - (biased << kFractionBits) + kOne);
  const Doubles e =
      as<Doubles>(biased + std::bit_cast<std::uint64_t>(kWholeShift)) - (kWholeShift + 1023);
  const Doubles s = (m - 1) / (m + 1);
  const Doubles series = polynomial(s * s, 1.0, 1.0 / 3, 1.0 / 5, 1.0 / 7, 1.0 / 9, 1.0 / 11);
  return e + s * (2 * std::numbers::log2e) * series;
}

WARPLOOM_INLINE Floats logarithm(Floats x) {
  Floats result = narrow(each<logarithmOfPositive>(widen(x)));
  result = x == kInfinity ? x : result;
  result = x == 0 ? splat<Floats>(-kInfinity) : result;
  return x >= 0 ? result : as<Floats>(splat<Words>(kFloatNan));
}

WARPLOOM_INLINE Doubles powerOfModerate(Doubles x) {
  const Doubles shifted = x + kWholeShift;
  const Doubles y = (x - (shifted - kWholeShift)) * std::numbers::ln2;
  const auto scale = as<Doubles>((as<Longs>(shifted) + 1023) << kFractionBits);
  return scale * polynomial(y, 1.0, 1.0, 1.0 / 2, 1.0 / 6, 1.0 / 24, 1.0 / 120, 1.0 / 720,
                            1.0 / 5040, 1.0 / 40320);
}

WARPLOOM_INLINE Floats power(Floats x) {
  constexpr float kBeyondRange = 200;
  const Floats limit = timesSignOf(splat<Floats>(kBeyondRange), x);
  return narrow(each<powerOfModerate>(widen(magnitude(x) > kBeyondRange ? limit : x)));
}

// For at most a quarter turn either way.
WARPLOOM_INLINE Doubles sineOfQuarter(Doubles turns) {
  const Doubles x = turns * (2 * std::numbers::pi);
  return x * polynomial(x * x, 1.0, -1.0 / 6, 1.0 / 120, -1.0 / 5040, 1.0 / 362880, -1.0 / 39916800,
                        1.0 / 6227020800);
}

// Exact, and at most half a turn either way.
WARPLOOM_INLINE Floats withoutWholeTurns(Floats turns) {
  return turns - roundToIntegral(turns, Rounding::Nearest);
}

WARPLOOM_INLINE Floats sine(Floats turns) {
  const Floats part = withoutWholeTurns(magnitude(turns));
  const Floats size = magnitude(part);
  const Floats folded = size > 0.25F ? 0.5F - size : size;
  return timesSignOf(timesSignOf(narrow(each<sineOfQuarter>(widen(folded))), part), turns);
}

WARPLOOM_INLINE Doubles cosineOfHalf(Doubles turns) {
  return sineOfQuarter(0.25 - turns);
}

WARPLOOM_INLINE Floats cosine(Floats turns) {
  return narrow(each<cosineOfHalf>(widen(magnitude(withoutWholeTurns(turns)))));
}

}  // namespace

LaneFunction specialFunction(const Instruction& instruction) {
  switch (instruction.opcode) {
    case Opcode::Rcp: return floatMapping<reciprocal>(instruction);
    case Opcode::Rsq: return floatMapping<reciprocalRoot>(instruction);
    case Opcode::Lg2: return floatMapping<logarithm>(instruction);
    case Opcode::Ex2: return floatMapping<power>(instruction);
    case Opcode::Sin: return floatMapping<sine>(instruction);
    case Opcode::Cos: return floatMapping<cosine>(instruction);
    default: return nullptr;
  }
}

}  // namespace warploom::isa::WARPLOOM_PATH
WARPLOOM_END_PATH
