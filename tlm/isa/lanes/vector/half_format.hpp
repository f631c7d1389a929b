// Between halves, in the low bits of words, and floats.
#pragma once

#include "tlm/isa/lanes/vector/float_formats.hpp"

WARPLOOM_BEGIN_PATH
namespace warploom::isa::WARPLOOM_PATH {

inline constexpr unsigned kHalfDroppedBits = 13;
inline constexpr std::uint32_t kHalfInfinity = 0x7c00;
inline constexpr std::uint32_t kHalfRebias = (127 - 15) << 23;
// The last place of this float is that of a half's denormals.
inline constexpr float kHalfAnchor = 0.5F;

WARPLOOM_INLINE Floats widenHalf(Words bits) {
  const Words size = bits & 0x7fff;
  const Floats denormal = as<Floats>(size + as<std::uint32_t>(kHalfAnchor)) - kHalfAnchor;
  const Words finite =
      size < 0x400 ? as<Words>(denormal) : (size << kHalfDroppedBits) + kHalfRebias;
  const Words number = size == kHalfInfinity ? splat<Words>(kExponentBits) : finite;
  return as<Floats>(size > kHalfInfinity ? splat<Words>(kFloatNan)
                                         : number | (bits << 16 & kSignBit));
}

// To nearest.
WARPLOOM_INLINE Words narrowToHalf(Floats x) {
  const Floats size = magnitude(x);
  const Words rebiased = as<Words>(size) - kHalfRebias;
  const Words normal = (rebiased + 0xfff + (rebiased >> kHalfDroppedBits & 1)) >> kHalfDroppedBits;
  const Words denormal = as<Words>(size + kHalfAnchor) - as<std::uint32_t>(kHalfAnchor);
  const Words finite = size < 0x1p-14F ? denormal : normal;
  const Words number = size < 0x1p16F ? finite : splat<Words>(kHalfInfinity);
  return isNan(x) ? splat<Words>(kHalfNan) : number | (as<Words>(x) & kSignBit) >> 16;
}

}  // namespace warploom::isa::WARPLOOM_PATH
WARPLOOM_END_PATH
