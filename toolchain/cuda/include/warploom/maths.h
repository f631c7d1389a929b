// What PTX has an instruction for is a compiler built-in here. The rest comes from libclc, whose
// functions go by their mangled OpenCL names.
#pragma once

#include <type_traits>

#include "../host_defines.h"

// clang-format off

// Each of these defines name(double), name(float) and namef(float) from an expression in x, y, z.
#define WARPLOOM_MATHS(FloatResult, DoubleResult, name, parameters, ...)                      \
  WARPLOOM_DEVICE FloatResult name##f parameters(float) { return __VA_ARGS__; } \
  WARPLOOM_DEVICE FloatResult name parameters(float) { return __VA_ARGS__; }    \
  WARPLOOM_DEVICE DoubleResult name parameters(double) { return __VA_ARGS__; }
#define WARPLOOM_REAL(name, parameters, ...) WARPLOOM_MATHS(float, double, name, parameters, __VA_ARGS__)
#define WARPLOOM_WHOLE(Result, name, ...) WARPLOOM_MATHS(Result, Result, name, WARPLOOM_X, __VA_ARGS__)
#define WARPLOOM_X(T) (T x)
#define WARPLOOM_XY(T) (T x, T y)
#define WARPLOOM_XYZ(T) (T x, T y, T z)
#define WARPLOOM_XN(T) (T x, int n)
#define WARPLOOM_XL(T) (T x, long n)
#define WARPLOOM_X_OUT(T) (T x, T* out)
#define WARPLOOM_X_INT_OUT(T) (T x, int* out)
#define WARPLOOM_XY_INT_OUT(T) (T x, T y, int* out)

#define WARPLOOM_IMPORT(length, name, parameters, floatCodes, doubleCodes)                 \
  __device__ float __clc_##name parameters(float) __asm__("_Z" #length #name floatCodes);  \
  __device__ double __clc_##name parameters(double) __asm__("_Z" #length #name doubleCodes);
// An integer argument counts as a double. The host's template for that would call the host's libm.
#define WARPLOOM_UNARY(length, name)                    \
  WARPLOOM_IMPORT(length, name, WARPLOOM_X, "f", "d")   \
  WARPLOOM_REAL(name, WARPLOOM_X, __clc_##name(x))      \
  template <class T>                                    \
  WARPLOOM_DEVICE typename std::enable_if<std::is_integral<T>::value, double>::type name(T x) { return name(double(x)); } \
  namespace std { using ::name; }
#define WARPLOOM_BINARY(length, name)                     \
  WARPLOOM_IMPORT(length, name, WARPLOOM_XY, "ff", "dd")  \
  WARPLOOM_REAL(name, WARPLOOM_XY, __clc_##name(x, y))

WARPLOOM_REAL(fabs, WARPLOOM_X, __builtin_elementwise_abs(x))
WARPLOOM_REAL(ceil, WARPLOOM_X, __builtin_elementwise_ceil(x))
WARPLOOM_REAL(floor, WARPLOOM_X, __builtin_elementwise_floor(x))
WARPLOOM_REAL(trunc, WARPLOOM_X, __builtin_elementwise_trunc(x))
WARPLOOM_REAL(round, WARPLOOM_X, __builtin_elementwise_round(x))
WARPLOOM_REAL(rint, WARPLOOM_X, __builtin_elementwise_rint(x))
WARPLOOM_REAL(nearbyint, WARPLOOM_X, __builtin_elementwise_rint(x))
WARPLOOM_REAL(sqrt, WARPLOOM_X, __builtin_elementwise_sqrt(x))
WARPLOOM_REAL(fmin, WARPLOOM_XY, __builtin_elementwise_min(x, y))
WARPLOOM_REAL(fmax, WARPLOOM_XY, __builtin_elementwise_max(x, y))
WARPLOOM_REAL(copysign, WARPLOOM_XY, __builtin_elementwise_copysign(x, y))
WARPLOOM_REAL(fma, WARPLOOM_XYZ, __builtin_elementwise_fma(x, y, z))
WARPLOOM_WHOLE(long, lrint, long(rint(x)))
WARPLOOM_WHOLE(long, lround, long(round(x)))
WARPLOOM_WHOLE(long long, llrint, (long long)rint(x))
WARPLOOM_WHOLE(long long, llround, (long long)round(x))

WARPLOOM_UNARY(3, sin)    WARPLOOM_UNARY(3, cos)    WARPLOOM_UNARY(3, tan)
WARPLOOM_UNARY(4, asin)   WARPLOOM_UNARY(4, acos)   WARPLOOM_UNARY(4, atan)
WARPLOOM_UNARY(4, sinh)   WARPLOOM_UNARY(4, cosh)   WARPLOOM_UNARY(4, tanh)
WARPLOOM_UNARY(5, asinh)  WARPLOOM_UNARY(5, acosh)  WARPLOOM_UNARY(5, atanh)
WARPLOOM_UNARY(5, sinpi)  WARPLOOM_UNARY(5, cospi)  WARPLOOM_UNARY(4, cbrt)
WARPLOOM_UNARY(3, exp)    WARPLOOM_UNARY(4, exp2)   WARPLOOM_UNARY(5, exp10)
WARPLOOM_UNARY(3, log)    WARPLOOM_UNARY(4, log2)   WARPLOOM_UNARY(5, log10)
WARPLOOM_UNARY(5, expm1)  WARPLOOM_UNARY(5, log1p)  WARPLOOM_UNARY(4, logb)
WARPLOOM_UNARY(3, erf)    WARPLOOM_UNARY(4, erfc)
WARPLOOM_UNARY(6, lgamma) WARPLOOM_UNARY(6, tgamma)
WARPLOOM_BINARY(3, pow)   WARPLOOM_BINARY(5, atan2) WARPLOOM_BINARY(5, hypot)
WARPLOOM_BINARY(4, fmod)  WARPLOOM_BINARY(4, fdim)
WARPLOOM_BINARY(9, remainder) WARPLOOM_BINARY(9, nextafter)

WARPLOOM_IMPORT(5, ldexp, WARPLOOM_XN, "fi", "di")
WARPLOOM_IMPORT(4, pown, WARPLOOM_XN, "fi", "di")
WARPLOOM_IMPORT(4, modf, WARPLOOM_X_OUT, "fPf", "dPd")
WARPLOOM_IMPORT(5, frexp, WARPLOOM_X_INT_OUT, "fPi", "dPi")
WARPLOOM_IMPORT(6, remquo, WARPLOOM_XY_INT_OUT, "ffPi", "ddPi")
__device__ int __clc_ilogb(float) __asm__("_Z5ilogbf");
__device__ int __clc_ilogb(double) __asm__("_Z5ilogbd");
WARPLOOM_REAL(ldexp, WARPLOOM_XN, __clc_ldexp(x, n))
WARPLOOM_REAL(scalbn, WARPLOOM_XN, __clc_ldexp(x, n))
WARPLOOM_REAL(scalbln, WARPLOOM_XL, __clc_ldexp(x, int(n < -9999 ? -9999 : n > 9999 ? 9999 : n)))
WARPLOOM_REAL(modf, WARPLOOM_X_OUT, __clc_modf(x, out))
WARPLOOM_REAL(frexp, WARPLOOM_X_INT_OUT, __clc_frexp(x, out))
WARPLOOM_REAL(remquo, WARPLOOM_XY_INT_OUT, __clc_remquo(x, y, out))
WARPLOOM_WHOLE(int, ilogb, __clc_ilogb(x))

#define WARPLOOM_OVERLOADS(T)                                                               \
  WARPLOOM_DEVICE T abs(T x) { return fabs(x); }                                            \
  WARPLOOM_DEVICE T pow(T x, int n) { return __clc_pown(x, n); }                            \
  WARPLOOM_DEVICE void sincos(T x, T* sine, T* cosine) { *sine = sin(x); *cosine = cos(x); } \
  WARPLOOM_DEVICE bool isnan(T x) { return __builtin_isnan(x); }                            \
  WARPLOOM_DEVICE bool isinf(T x) { return __builtin_isinf(x); }                            \
  WARPLOOM_DEVICE bool isfinite(T x) { return __builtin_isfinite(x); }                      \
  WARPLOOM_DEVICE bool isnormal(T x) { return __builtin_isnormal(x); }                      \
  WARPLOOM_DEVICE bool signbit(T x) { return __builtin_signbit(x); }                        \
  WARPLOOM_DEVICE bool isgreater(T x, T y) { return x > y; }                                \
  WARPLOOM_DEVICE bool isgreaterequal(T x, T y) { return x >= y; }                          \
  WARPLOOM_DEVICE bool isless(T x, T y) { return x < y; }                                   \
  WARPLOOM_DEVICE bool islessequal(T x, T y) { return x <= y; }                             \
  WARPLOOM_DEVICE bool islessgreater(T x, T y) { return x < y || x > y; }                   \
  WARPLOOM_DEVICE bool isunordered(T x, T y) { return __builtin_isunordered(x, y); }        \
  WARPLOOM_DEVICE int fpclassify(T x) { return __builtin_fpclassify(FP_NAN, FP_INFINITE, FP_NORMAL, FP_SUBNORMAL, FP_ZERO, x); }
WARPLOOM_OVERLOADS(float)
WARPLOOM_OVERLOADS(double)

WARPLOOM_DEVICE int abs(int x) { return __builtin_elementwise_abs(x); }
WARPLOOM_DEVICE long abs(long x) { return __builtin_elementwise_abs(x); }
WARPLOOM_DEVICE long long abs(long long x) { return __builtin_elementwise_abs(x); }
WARPLOOM_DEVICE long labs(long x) { return abs(x); }
WARPLOOM_DEVICE long long llabs(long long x) { return abs(x); }
WARPLOOM_DEVICE float nanf(const char*) { return __builtin_nanf(""); }
WARPLOOM_DEVICE double nan(const char*) { return __builtin_nan(""); }
WARPLOOM_DEVICE void sincosf(float x, float* sine, float* cosine) { sincos(x, sine, cosine); }
WARPLOOM_DEVICE float fdividef(float x, float y) { return x / y; }

// CUDA's additions, which host code has too.
WARPLOOM_ANYWHERE float rsqrtf(float x) {
#ifdef __CUDA_ARCH__
  return __nvvm_rsqrt_approx_f(x);
#else
  return 1.0f / sqrtf(x);
#endif
}
WARPLOOM_ANYWHERE float rsqrt(float x) { return rsqrtf(x); }
WARPLOOM_ANYWHERE double rsqrt(double x) { return 1.0 / sqrt(x); }

#define WARPLOOM_MIN_MAX(Result, A, B)                                          \
  WARPLOOM_ANYWHERE Result min(A a, B b) { return fmin(Result(a), Result(b)); } \
  WARPLOOM_ANYWHERE Result max(A a, B b) { return fmax(Result(a), Result(b)); }
WARPLOOM_MIN_MAX(float, float, float)
WARPLOOM_MIN_MAX(double, float, double)
WARPLOOM_MIN_MAX(double, double, float)
WARPLOOM_MIN_MAX(double, double, double)

// clang-format on

#undef WARPLOOM_MIN_MAX
#undef WARPLOOM_OVERLOADS
#undef WARPLOOM_BINARY
#undef WARPLOOM_UNARY
#undef WARPLOOM_IMPORT
#undef WARPLOOM_WHOLE
#undef WARPLOOM_REAL
#undef WARPLOOM_MATHS
