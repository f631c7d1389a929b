/* threadIdx, blockIdx, blockDim, gridDim and warpSize. */
#pragma once

#include "vector_types.h"

#ifdef __CUDA__

// The variables have no storage: reading a member reads a special register.
#define WARPLOOM_COORDINATE(special, axis)            \
  WARPLOOM_DEVICE unsigned int read_##axis() {        \
    return __nvvm_read_ptx_sreg_##special##_##axis(); \
  }                                                   \
  __declspec(property(get = read_##axis)) unsigned int axis;

#define WARPLOOM_COORDINATES(variable, special)         \
  struct __warploom_##variable {                        \
    WARPLOOM_COORDINATE(special, x)                     \
    WARPLOOM_COORDINATE(special, y)                     \
    WARPLOOM_COORDINATE(special, z)                     \
    __device__ __forceinline__ operator uint3() const { \
      return uint3{x, y, z};                            \
    }                                                   \
    __device__ __forceinline__ operator dim3() const {  \
      return dim3(x, y, z);                             \
    }                                                   \
  };                                                    \
  extern const __device__ __attribute__((weak)) __warploom_##variable variable;

WARPLOOM_COORDINATES(threadIdx, tid)
WARPLOOM_COORDINATES(blockIdx, ctaid)
WARPLOOM_COORDINATES(blockDim, ntid)
WARPLOOM_COORDINATES(gridDim, nctaid)
#undef WARPLOOM_COORDINATES
#undef WARPLOOM_COORDINATE

// Left open until the PTX is compiled for a chip, as the width of a warp is one of its keys.
struct __warploom_warpSize {
  __device__ __forceinline__ operator int() const {
    int lanes;
    asm("mov.u32 %0, WARP_SZ;" : "=r"(lanes));
    return lanes;
  }
};
extern const __device__ __attribute__((weak)) __warploom_warpSize warpSize;

#endif
