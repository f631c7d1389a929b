// Part of family.h: fused operations, maths, shuffles and atomics.

// clang-format off

#define WARPLOOM_FUSED(suffix, opcode)                                                             \
  WARPLOOM_DEVICE WARPLOOM_ONE __hfma##suffix(WARPLOOM_ONE a, WARPLOOM_ONE b, WARPLOOM_ONE c) {    \
    asm(opcode "." WARPLOOM_PTX " %0, %1, %2, %0;" : "+h"(c.__x) : "h"(a.__x), "h"(b.__x));        \
    return c;                                                                                      \
  }                                                                                                \
  WARPLOOM_DEVICE WARPLOOM_TWO __hfma2##suffix(WARPLOOM_TWO a, WARPLOOM_TWO b, WARPLOOM_TWO c) {   \
    unsigned sum = __builtin_bit_cast(unsigned, c);                                                \
    asm(opcode "." WARPLOOM_PTX "x2 %0, %1, %2, %0;"                                               \
        : "+r"(sum) : "r"(__builtin_bit_cast(unsigned, a)), "r"(__builtin_bit_cast(unsigned, b))); \
    return __builtin_bit_cast(WARPLOOM_TWO, sum);                                                  \
  }
WARPLOOM_FUSED(, "fma.rn")
WARPLOOM_FUSED(_sat, "fma.rn.sat")
WARPLOOM_FUSED(_relu, "fma.rn.relu")
#undef WARPLOOM_FUSED

// The pairs are complex numbers.
WARPLOOM_DEVICE WARPLOOM_TWO __hcmadd(WARPLOOM_TWO a, WARPLOOM_TWO b, WARPLOOM_TWO c) {
  return {__hfma(__hneg(a.y), b.y, __hfma(a.x, b.x, c.x)), __hfma(a.y, b.x, __hfma(a.x, b.y, c.y))};
}

// Computed in float, and narrowed.
#define WARPLOOM_FUNCTION(name, expression)                                                        \
  WARPLOOM_DEVICE WARPLOOM_ONE h##name(WARPLOOM_ONE a) { const float x = a; return expression; }   \
  WARPLOOM_DEVICE WARPLOOM_TWO h2##name(WARPLOOM_TWO a) { return {h##name(a.x), h##name(a.y)}; }
WARPLOOM_FUNCTION(trunc, truncf(x))
WARPLOOM_FUNCTION(ceil, ceilf(x))
WARPLOOM_FUNCTION(floor, floorf(x))
WARPLOOM_FUNCTION(rint, rintf(x))
WARPLOOM_FUNCTION(rcp, 1 / x)
WARPLOOM_FUNCTION(sqrt, sqrtf(x))
WARPLOOM_FUNCTION(rsqrt, rsqrtf(x))
WARPLOOM_FUNCTION(log, logf(x))
WARPLOOM_FUNCTION(log2, log2f(x))
WARPLOOM_FUNCTION(log10, log10f(x))
WARPLOOM_FUNCTION(exp, expf(x))
WARPLOOM_FUNCTION(exp2, exp2f(x))
WARPLOOM_FUNCTION(exp10, exp10f(x))
WARPLOOM_FUNCTION(sin, sinf(x))
WARPLOOM_FUNCTION(cos, cosf(x))
WARPLOOM_FUNCTION(tanh, tanhf(x))
WARPLOOM_FUNCTION(tanh_approx, tanhf(x))
#undef WARPLOOM_FUNCTION

#define WARPLOOM_SHUFFLE(name, Lane)                                                               \
  WARPLOOM_DEVICE WARPLOOM_TWO name##_sync(unsigned mask, WARPLOOM_TWO value, Lane lane, int width = 32) { \
    return __builtin_bit_cast(WARPLOOM_TWO, name##_sync(mask, __builtin_bit_cast(int, value), lane, width)); \
  }                                                                                                \
  WARPLOOM_DEVICE WARPLOOM_ONE name##_sync(unsigned mask, WARPLOOM_ONE value, Lane lane, int width = 32) { \
    return WARPLOOM_RAW(){(unsigned short)name##_sync(mask, int(value.__x), lane, width)};         \
  }                                                                                                \
  WARPLOOM_DEVICE WARPLOOM_TWO name(WARPLOOM_TWO value, Lane lane, int width = 32) { return name##_sync(~0U, value, lane, width); } \
  WARPLOOM_DEVICE WARPLOOM_ONE name(WARPLOOM_ONE value, Lane lane, int width = 32) { return name##_sync(~0U, value, lane, width); }
WARPLOOM_SHUFFLE(__shfl, int)
WARPLOOM_SHUFFLE(__shfl_up, unsigned)
WARPLOOM_SHUFFLE(__shfl_down, unsigned)
WARPLOOM_SHUFFLE(__shfl_xor, int)
#undef WARPLOOM_SHUFFLE

// Programs bring their own for earlier architectures.
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 700
WARPLOOM_DEVICE WARPLOOM_ONE atomicAdd(WARPLOOM_ONE* address, WARPLOOM_ONE value) {
  asm volatile("atom.add.noftz." WARPLOOM_PTX " %0, [%1], %0;" : "+h"(value.__x) : "l"(address) : "memory");
  return value;
}
#endif
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 600
WARPLOOM_DEVICE WARPLOOM_TWO atomicAdd(WARPLOOM_TWO* address, WARPLOOM_TWO value) {
  unsigned bits = __builtin_bit_cast(unsigned, value);
  asm volatile("atom.add.noftz." WARPLOOM_PTX "x2 %0, [%1], %0;" : "+r"(bits) : "l"(address) : "memory");
  return __builtin_bit_cast(WARPLOOM_TWO, bits);
}
#endif

// clang-format on
