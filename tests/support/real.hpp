// MPFR as the reference for floating-point results.
#pragma once

#include <cstdint>
// After <cstdint>, so that it declares its functions of intmax_t.
#include <mpfr.h>

#include <bit>
#include <cmath>

#include "tlm/isa/number_types.hpp"

namespace warploom::isa {

inline mpfr_rnd_t modeOf(Rounding rounding) {
  return std::array{MPFR_RNDN, MPFR_RNDZ, MPFR_RNDD, MPFR_RNDU}[static_cast<int>(rounding)];
}

// The value of a float's bits, after the operand's modifiers.
inline double valueOf(std::uint64_t bits, Type type, const Operand& operand = {}) {
  auto x = type == Type::F64 ? std::bit_cast<double>(bits)
                             : std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  if (type == Type::F16) {
    const int exponent = static_cast<int>(bits >> 10 & 31);
    const int fraction = static_cast<int>(bits & 1023);
    x = exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(1024 + fraction, exponent - 25);
    if (exponent == 31) x = fraction == 0 ? INFINITY : NAN;
    if ((bits & 0x8000) != 0) x = -x;
  }
  if (operand.absolute) x = std::fabs(x);
  return operand.negate ? -x : x;
}

// For a value that the type can hold.
inline std::uint64_t bitsOfValue(double x, Type type) {
  if (type == Type::F64) return std::isnan(x) ? 0xfff8ULL << 48 : std::bit_cast<std::uint64_t>(x);
  if (type == Type::F32)
    return std::isnan(x) ? 0x7fff'ffff : std::bit_cast<std::uint32_t>(static_cast<float>(x));
  if (std::isnan(x)) return 0x7fff;
  const std::uint64_t sign = std::signbit(x) ? 0x8000 : 0;
  if (std::isinf(x)) return sign | 0x7c00;
  const int exponent = std::max(std::ilogb(x), -14);
  return sign |
         ((exponent + 14) * 1024 + static_cast<int>(std::ldexp(std::fabs(x), 10 - exponent)));
}

inline double flushedIf(bool flush, double x) {
  return flush && std::fabs(x) < 0x1p-126 ? std::copysign(0.0, x) : x;
}

inline double saturatedIf(bool saturate, double x) {
  return !saturate ? x : x > 0 ? std::fmin(x, 1.0) : 0.0;
}

class Real {
 public:
  // By default wide enough for an exact a * b + c of doubles.
  explicit Real(double x = 0, mpfr_prec_t precision = 4400) {
    mpfr_init2(value_, precision);
    mpfr_set_d(value_, x, MPFR_RNDN);
  }
  ~Real() { mpfr_clear(value_); }
  Real(const Real&) = delete;
  Real& operator=(const Real&) = delete;

  mpfr_ptr get() { return value_; }

  // With the type's denormals and overflow.
  double roundedTo(Type type, Rounding rounding) {
    const mpfr_rnd_t mode = modeOf(rounding);
    if (type == Type::F64) return mpfr_get_d(value_, mode);
    if (type == Type::F32) return mpfr_get_flt(value_, mode);
    Real half(0, 11);
    const int inexact = mpfr_set(half.get(), value_, mode);
    const mpfr_exp_t least = mpfr_get_emin();
    const mpfr_exp_t most = mpfr_get_emax();
    mpfr_set_emin(-23);
    mpfr_set_emax(16);
    mpfr_subnormalize(half.get(), mpfr_check_range(half.get(), inexact, mode), mode);
    mpfr_set_emin(least);
    mpfr_set_emax(most);
    return mpfr_get_d(half.get(), mode);
  }

 private:
  mpfr_t value_;
};

}  // namespace warploom::isa
