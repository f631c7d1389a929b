// Part of family.h: the arithmetic and comparisons that host code has too, and the operators.

// clang-format off

#define WARPLOOM_HOST warploom::HostHalf<WARPLOOM_FRACTION_BITS>
#define WARPLOOM_ROUNDED(sign) WARPLOOM_HOST::narrow(WARPLOOM_HOST::widen(a.__x) sign WARPLOOM_HOST::widen(b.__x))

// On the device a pair is one word, since some chips work on both elements at once.
#ifdef __CUDA_ARCH__
#define WARPLOOM_ON_PAIRS(one, opcode)                                                             \
  unsigned result;                                                                                 \
  asm(opcode "." WARPLOOM_PTX "x2 %0, %1, %2;" : "=r"(result) : "r"(__builtin_bit_cast(unsigned, a)), "r"(__builtin_bit_cast(unsigned, b))); \
  return __builtin_bit_cast(WARPLOOM_TWO, result)
#else
#define WARPLOOM_ON_PAIRS(one, opcode) return {one(a.x, b.x), one(a.y, b.y)}
#endif
#define WARPLOOM_BINARY(one, two, opcode, onHost)                                                  \
  WARPLOOM_ANYWHERE WARPLOOM_ONE one(WARPLOOM_ONE a, WARPLOOM_ONE b) {                             \
    WARPLOOM_EITHER(unsigned short, "h", opcode "." WARPLOOM_PTX " %0, %1, %2;", onHost, "h"(a.__x), "h"(b.__x)); \
    return WARPLOOM_RAW(){result};                                                                 \
  }                                                                                                \
  WARPLOOM_ANYWHERE WARPLOOM_TWO two(WARPLOOM_TWO a, WARPLOOM_TWO b) { WARPLOOM_ON_PAIRS(one, opcode); }
#define WARPLOOM_ARITHMETIC(name, sign)                                                            \
  WARPLOOM_BINARY(__h##name, __h##name##2, #name, WARPLOOM_ROUNDED(sign))                          \
  WARPLOOM_BINARY(__h##name##_rn, __h##name##2_rn, #name ".rn", WARPLOOM_ROUNDED(sign))            \
  WARPLOOM_BINARY(__h##name##_sat, __h##name##2_sat, #name ".sat", WARPLOOM_HOST::saturate(WARPLOOM_ROUNDED(sign)))
WARPLOOM_ARITHMETIC(add, +)
WARPLOOM_ARITHMETIC(sub, -)
WARPLOOM_ARITHMETIC(mul, *)
WARPLOOM_BINARY(__hmin, __hmin2, "min", WARPLOOM_HOST::extreme(a.__x, b.__x, false, false))
WARPLOOM_BINARY(__hmax, __hmax2, "max", WARPLOOM_HOST::extreme(a.__x, b.__x, true, false))
WARPLOOM_BINARY(__hmin_nan, __hmin2_nan, "min.NaN", WARPLOOM_HOST::extreme(a.__x, b.__x, false, true))
WARPLOOM_BINARY(__hmax_nan, __hmax2_nan, "max.NaN", WARPLOOM_HOST::extreme(a.__x, b.__x, true, true))
#undef WARPLOOM_ARITHMETIC
#undef WARPLOOM_BINARY
#undef WARPLOOM_ON_PAIRS

WARPLOOM_ANYWHERE WARPLOOM_ONE __hdiv(WARPLOOM_ONE a, WARPLOOM_ONE b) {
#ifdef __CUDA_ARCH__
  return __fdiv_rn(a, b);
#else
  return WARPLOOM_RAW(){WARPLOOM_ROUNDED(/)};
#endif
}
WARPLOOM_ANYWHERE WARPLOOM_TWO __h2div(WARPLOOM_TWO a, WARPLOOM_TWO b) { return {__hdiv(a.x, b.x), __hdiv(a.y, b.y)}; }
WARPLOOM_ANYWHERE WARPLOOM_ONE __hneg(WARPLOOM_ONE a) { return WARPLOOM_RAW(){(unsigned short)(a.__x ^ 0x8000)}; }
WARPLOOM_ANYWHERE WARPLOOM_ONE __habs(WARPLOOM_ONE a) { return WARPLOOM_RAW(){(unsigned short)(a.__x & 0x7FFF)}; }
WARPLOOM_ANYWHERE WARPLOOM_TWO __hneg2(WARPLOOM_TWO a) { return {__hneg(a.x), __hneg(a.y)}; }
WARPLOOM_ANYWHERE WARPLOOM_TWO __habs2(WARPLOOM_TWO a) { return {__habs(a.x), __habs(a.y)}; }

#define WARPLOOM_TRUTH(holds, bits) WARPLOOM_RAW(){(unsigned short)((holds) ? (bits) : 0)}
#define WARPLOOM_COMPARISON(name, onHost)                                                          \
  WARPLOOM_ANYWHERE bool __h##name(WARPLOOM_ONE a, WARPLOOM_ONE b) {                               \
    WARPLOOM_EITHER(unsigned, "r", "set." #name ".u32." WARPLOOM_PTX " %0, %1, %2;", onHost, "h"(a.__x), "h"(b.__x)); \
    return result != 0;                                                                            \
  }                                                                                                \
  WARPLOOM_ANYWHERE bool __hb##name##2(WARPLOOM_TWO a, WARPLOOM_TWO b) { return __h##name(a.x, b.x) && __h##name(a.y, b.y); } \
  WARPLOOM_ANYWHERE WARPLOOM_TWO __h##name##2(WARPLOOM_TWO a, WARPLOOM_TWO b) {                    \
    return {WARPLOOM_TRUTH(__h##name(a.x, b.x), WARPLOOM_HOST::kOne), WARPLOOM_TRUTH(__h##name(a.y, b.y), WARPLOOM_HOST::kOne)}; \
  }                                                                                                \
  WARPLOOM_ANYWHERE unsigned __h##name##2_mask(WARPLOOM_TWO a, WARPLOOM_TWO b) {                   \
    return (__h##name(a.x, b.x) ? 0xFFFFU : 0) | (__h##name(a.y, b.y) ? 0xFFFF0000U : 0);          \
  }
WARPLOOM_COMPARISON(eq, float(a) == float(b))
WARPLOOM_COMPARISON(lt, float(a) < float(b))
WARPLOOM_COMPARISON(le, float(a) <= float(b))
WARPLOOM_COMPARISON(gt, float(a) > float(b))
WARPLOOM_COMPARISON(ge, float(a) >= float(b))
WARPLOOM_COMPARISON(ne, __hlt(a, b) || __hgt(a, b))
WARPLOOM_COMPARISON(equ, !__hne(a, b))
WARPLOOM_COMPARISON(neu, !__heq(a, b))
WARPLOOM_COMPARISON(ltu, !__hge(a, b))
WARPLOOM_COMPARISON(leu, !__hgt(a, b))
WARPLOOM_COMPARISON(gtu, !__hle(a, b))
WARPLOOM_COMPARISON(geu, !__hlt(a, b))
#undef WARPLOOM_COMPARISON
#undef WARPLOOM_TRUTH

WARPLOOM_ANYWHERE bool __hisnan(WARPLOOM_ONE a) { return __habs(a).__x > WARPLOOM_HOST::kInfinity; }
WARPLOOM_ANYWHERE WARPLOOM_TWO __hisnan2(WARPLOOM_TWO a) { return __hneu2(a, a); }
WARPLOOM_ANYWHERE int __hisinf(WARPLOOM_ONE a) { return __habs(a).__x != WARPLOOM_HOST::kInfinity ? 0 : a.__x > 0x7FFF ? -1 : 1; }

#define WARPLOOM_OPERATOR(T, sign, function)                                                       \
  WARPLOOM_ANYWHERE T operator sign(const T& a, const T& b) { return function(a, b); }             \
  WARPLOOM_ANYWHERE T& operator sign##=(T& a, const T& b) { return a = function(a, b); }
#define WARPLOOM_STEP(T, twice, sign, one)                                                         \
  WARPLOOM_ANYWHERE T& operator twice(T& a) { return a = a sign one; }                             \
  WARPLOOM_ANYWHERE T operator twice(T& a, int) { const T old = a; twice a; return old; }
#define WARPLOOM_RELATION(T, sign, function) \
  WARPLOOM_ANYWHERE bool operator sign(const T& a, const T& b) { return function(a, b); }
// A relation between pairs holds if it does for both elements.
#define WARPLOOM_OPERATORS(T, n, both, divide, one)                                                \
  WARPLOOM_OPERATOR(T, +, __hadd##n)                                                               \
  WARPLOOM_OPERATOR(T, -, __hsub##n)                                                               \
  WARPLOOM_OPERATOR(T, *, __hmul##n)                                                               \
  WARPLOOM_OPERATOR(T, /, divide)                                                                  \
  WARPLOOM_STEP(T, ++, +, one)                                                                     \
  WARPLOOM_STEP(T, --, -, one)                                                                     \
  WARPLOOM_ANYWHERE T operator+(const T& a) { return a; }                                          \
  WARPLOOM_ANYWHERE T operator-(const T& a) { return __hneg##n(a); }                               \
  WARPLOOM_RELATION(T, ==, __h##both##eq##n)                                                       \
  WARPLOOM_RELATION(T, !=, __h##both##neu##n)                                                      \
  WARPLOOM_RELATION(T, <, __h##both##lt##n)                                                        \
  WARPLOOM_RELATION(T, <=, __h##both##le##n)                                                       \
  WARPLOOM_RELATION(T, >, __h##both##gt##n)                                                        \
  WARPLOOM_RELATION(T, >=, __h##both##ge##n)
// Programs that bring operators of their own ask for these to be left out.
#if WARPLOOM_FRACTION_BITS == 10 ? !defined(__CUDA_NO_HALF_OPERATORS__) : !defined(__CUDA_NO_BFLOAT16_OPERATORS__)
WARPLOOM_OPERATORS(WARPLOOM_ONE, , , __hdiv, WARPLOOM_ONE(1))
#endif
#if WARPLOOM_FRACTION_BITS == 10 ? !defined(__CUDA_NO_HALF2_OPERATORS__) : !defined(__CUDA_NO_BFLOAT162_OPERATORS__)
WARPLOOM_OPERATORS(WARPLOOM_TWO, 2, b, __h2div, WARPLOOM_TWO(1, 1))
#endif
#undef WARPLOOM_OPERATORS
#undef WARPLOOM_RELATION
#undef WARPLOOM_STEP
#undef WARPLOOM_OPERATOR
#undef WARPLOOM_ROUNDED
#undef WARPLOOM_HOST

// clang-format on
