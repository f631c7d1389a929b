// How floats and doubles enter and leave an operation, and how they are rounded.
#pragma once

#include "tlm/isa/lanes/nan.hpp"
#include "tlm/isa/lanes/vector/rows.hpp"

WARPLOOM_BEGIN_PATH
namespace warploom::isa::WARPLOOM_PATH {

inline constexpr std::uint32_t kSignBit = 0x8000'0000;
inline constexpr std::uint32_t kExponentBits = 0x7f80'0000;

// Adding this rounds a small double to a whole number, and leaves that in the low bits.
inline constexpr double kWholeShift = 0x1.8p52;

template <class Vector>
WARPLOOM_INLINE auto isNan(Vector x) {
  return x != x;  // NOLINT(misc-redundant-expression): only a NaN differs from itself.
}

WARPLOOM_INLINE Floats magnitude(Floats x) {
  return as<Floats>(as<Words>(x) & ~kSignBit);
}
WARPLOOM_INLINE Doubles magnitude(Doubles x) {
  return as<Doubles>(as<Longs>(x) & (~std::uint64_t{0} >> 1));
}

// x, negated where `sign` is negative.
template <class Vector>
WARPLOOM_INLINE Vector timesSignOf(Vector x, Vector sign) {
  return as<Vector>(as<Words>(x) ^ as<Words>(sign) ^ as<Words>(magnitude(sign)));
}

WARPLOOM_INLINE Floats flushed(Floats x) {
  const auto bits = as<Words>(x);
  return as<Floats>((bits & kExponentBits) == 0 ? bits & kSignBit : bits);
}

WARPLOOM_INLINE Floats saturated(Floats x) {
  const Floats positive = x > 0 ? x : Floats{};
  return positive < 1 ? positive : splat<Floats>(1.0F);
}

// The non-NaN operand, if there is one. Equal operands may be zeros of either sign, so their
// bits are merged to make -0 the smaller.
template <class Vector>
WARPLOOM_INLINE Vector minimum(Vector a, Vector b) {
  const Vector ordered = a == b ? as<Vector>(as<Words>(a) | as<Words>(b)) : a < b ? a : b;
  return isNan(b) ? a : ordered;
}
template <class Vector>
WARPLOOM_INLINE Vector maximum(Vector a, Vector b) {
  const Vector ordered = a == b ? as<Vector>(as<Words>(a) & as<Words>(b)) : a > b ? a : b;
  return isNan(b) ? a : ordered;
}

// Where a directed rounding moves x away from zero.
WARPLOOM_INLINE Flags roundsAway(Floats x, Rounding rounding) {
  if (rounding == Rounding::Zero) return Flags{};
  const Flags negative = as<Ints>(x) >> 31;
  return rounding == Rounding::Down ? negative : ~negative;
}

template <class Vector>
WARPLOOM_INLINE Vector roundToIntegral(Vector x, Rounding rounding) {
  constexpr float kNoFraction = sizeof x[0] == sizeof(float) ? 0x1p23F : 0x1p52F;
  const Vector size = magnitude(x);
  const Vector whole = size < kNoFraction ? size + kNoFraction - kNoFraction : size;
  if (rounding == Rounding::Zero) return timesSignOf(whole > size ? whole - 1 : whole, x);
  Vector result = timesSignOf(whole, x);
  if (rounding == Rounding::Down) result = result > x ? result - 1 : result;
  if (rounding == Rounding::Up) result = result < x ? result + 1 : result;
  return timesSignOf(magnitude(result), x);
}

WARPLOOM_INLINE Wide roundToIntegral(Wide x, Rounding rounding) {
  return {roundToIntegral(x.first, rounding), roundToIntegral(x.second, rounding)};
}

// Directed rounding corrects the nearest float by one step: the host's mode never changes.
WARPLOOM_INLINE Floats narrow(Wide x, Rounding rounding) {
  const Floats nearest = narrow(x);
  if (rounding == Rounding::Nearest) return nearest;
  const Wide back = widen(magnitude(nearest));
  const Wide size{magnitude(x.first), magnitude(x.second)};
  const auto bits = as<Words>(nearest);
  const Words above = bits - as<Words>(holds<Compare::Lt>(back, size));
  const Words below = bits + as<Words>(holds<Compare::Gt>(back, size));
  return as<Floats>(roundsAway(nearest, rounding) ? above : below);
}

// Absolute and negate, as masks for the word that holds the sign.
class SourceSigns {
 public:
  WARPLOOM_INLINE explicit SourceSigns(const Instruction& instruction) {
#pragma GCC unroll 3
    for (unsigned position = 0; position < instruction.src.size(); ++position) {
      keep_[position] = ~(std::uint32_t{instruction.src[position].absolute} << 31);
      flip_[position] = std::uint32_t{instruction.src[position].negate} << 31;
    }
  }

  [[nodiscard]] WARPLOOM_INLINE Words apply(unsigned position, Words bits) const {
    return (bits & keep_[position]) ^ flip_[position];
  }

 private:
  std::array<std::uint32_t, 3> keep_;
  std::array<std::uint32_t, 3> flip_;
};

// kSigns is false only for an instruction without negate and absolute.
template <bool kFlush, bool kSigns = true>
class FloatFormat {
 public:
  WARPLOOM_INLINE FloatFormat(const Instruction& instruction, const Rows& rows)
      : rows_(rows), signs_(instruction) {}

  [[nodiscard]] WARPLOOM_INLINE Floats read(unsigned position, unsigned lane) const {
    const Words bits = rows_.read(position, lane);
    const auto x = as<Floats>(kSigns ? signs_.apply(position, bits) : bits);
    return kFlush ? flushed(x) : x;
  }

  WARPLOOM_INLINE static Words pack(Floats x) {
    return isNan(x) ? splat<Words>(kFloatNan) : as<Words>(kFlush ? flushed(x) : x);
  }

 private:
  const Rows& rows_;
  SourceSigns signs_;
};

class DoubleFormat {
 public:
  WARPLOOM_INLINE DoubleFormat(const Instruction& instruction, const Rows& rows)
      : rows_(rows), signs_(instruction) {}

  [[nodiscard]] WARPLOOM_INLINE Wide read(unsigned position, unsigned lane) const {
    const WordPair pair = rows_.readPair(position, lane);
    return join({pair.low, signs_.apply(position, pair.high)});
  }

  WARPLOOM_INLINE static WordPair pack(Wide x) { return split(each<canonical>(x)); }

 private:
  WARPLOOM_INLINE static Doubles canonical(Doubles x) {
    return isNan(x) ? as<Doubles>(splat<Longs>(kDoubleNan)) : x;
  }

  const Rows& rows_;
  SourceSigns signs_;
};

template <auto kOperation>
LaneFunction floatMapping(const Instruction& instruction) {
  if (instruction.modifiers.flush) return mapLanes<FloatFormat<true>, kOperation>;
  return mapLanes<FloatFormat<false>, kOperation>;
}

}  // namespace warploom::isa::WARPLOOM_PATH
WARPLOOM_END_PATH
