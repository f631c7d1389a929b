/* char1 to double4, and dim3. */
#pragma once

#include "host_defines.h"

/* X(name, element) for each family of vectors. */
#define WARPLOOM_VECTOR_FAMILIES(X) \
  X(char, signed char)              \
  X(uchar, unsigned char)           \
  X(short, short)                   \
  X(ushort, unsigned short)         \
  X(int, int)                       \
  X(uint, unsigned int)             \
  X(long, long)                     \
  X(ulong, unsigned long)           \
  X(longlong, long long)            \
  X(ulonglong, unsigned long long)  \
  X(float, float)                   \
  X(double, double)

/* Pairs and quadruples are aligned to their size, up to the widest access of 16 bytes. */
/* clang-format off */
#define WARPLOOM_DEFINE_VECTORS(name, T)                                       \
  typedef struct name##1 { T x; } name##1;                                     \
  typedef struct __align__(2 * sizeof(T)) name##2 { T x, y; } name##2;         \
  typedef struct name##3 { T x, y, z; } name##3;                               \
  typedef struct __align__(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 { T x, y, z, w; } name##4;
/* clang-format on */
WARPLOOM_VECTOR_FAMILIES(WARPLOOM_DEFINE_VECTORS)
#undef WARPLOOM_DEFINE_VECTORS

typedef struct dim3 {
  unsigned int x, y, z;
#ifdef __cplusplus
  __host__ __device__ constexpr dim3(unsigned int width = 1, unsigned int height = 1,
                                     unsigned int depth = 1)
      : x(width), y(height), z(depth) {}
  __host__ __device__ constexpr dim3(uint3 size) : x(size.x), y(size.y), z(size.z) {}
  __host__ __device__ constexpr operator uint3() const { return uint3{x, y, z}; }
#endif
} dim3;
