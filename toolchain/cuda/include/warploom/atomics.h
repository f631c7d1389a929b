// Each returns the value that it found.
#pragma once

#include "../host_defines.h"

// clang-format off

// CUDA's atomics order nothing but themselves.
#define WARPLOOM_ATOMIC(name, T, builtin) \
  WARPLOOM_DEVICE T name(T* address, T value) { return builtin(address, value, __ATOMIC_RELAXED); }

#define WARPLOOM_INTEGER_ATOMICS(T)                                                        \
  WARPLOOM_ATOMIC(atomicAdd, T, __atomic_fetch_add)                                        \
  WARPLOOM_ATOMIC(atomicMin, T, __atomic_fetch_min)                                        \
  WARPLOOM_ATOMIC(atomicMax, T, __atomic_fetch_max)                                        \
  WARPLOOM_ATOMIC(atomicAnd, T, __atomic_fetch_and)                                        \
  WARPLOOM_ATOMIC(atomicOr, T, __atomic_fetch_or)                                          \
  WARPLOOM_ATOMIC(atomicXor, T, __atomic_fetch_xor)                                        \
  WARPLOOM_ATOMIC(atomicExch, T, __atomic_exchange_n)                                      \
  WARPLOOM_DEVICE T atomicSub(T* address, T value) { return atomicAdd(address, (T)(0ULL - value)); } \
  WARPLOOM_DEVICE T atomicCAS(T* address, T expected, T value) {                           \
    __atomic_compare_exchange_n(address, &expected, value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED); \
    return expected;                                                                       \
  }
WARPLOOM_INTEGER_ATOMICS(int)
WARPLOOM_INTEGER_ATOMICS(unsigned)
WARPLOOM_INTEGER_ATOMICS(long long)
WARPLOOM_INTEGER_ATOMICS(unsigned long long)

WARPLOOM_ATOMIC(atomicAdd, float, __atomic_fetch_add)
// Programs bring their own for earlier architectures.
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 600
WARPLOOM_ATOMIC(atomicAdd, double, __atomic_fetch_add)
#endif
#undef WARPLOOM_INTEGER_ATOMICS
#undef WARPLOOM_ATOMIC

WARPLOOM_DEVICE unsigned atomicInc(unsigned* address, unsigned limit) { return __nvvm_atom_inc_gen_ui(address, limit); }
WARPLOOM_DEVICE unsigned atomicDec(unsigned* address, unsigned limit) { return __nvvm_atom_dec_gen_ui(address, limit); }
WARPLOOM_DEVICE float atomicExch(float* address, float value) {
  return __builtin_bit_cast(float, atomicExch((int*)address, __builtin_bit_cast(int, value)));
}

// clang-format on
