/* make_char1 to make_double4. */
#pragma once

#include "vector_types.h"

#define WARPLOOM_DEFINE_MAKERS(name, T)                          \
  WARPLOOM_ANYWHERE name##1 make_##name##1(T x) {                \
    name##1 vector = {x};                                        \
    return vector;                                               \
  }                                                              \
  WARPLOOM_ANYWHERE name##2 make_##name##2(T x, T y) {           \
    name##2 vector = {x, y};                                     \
    return vector;                                               \
  }                                                              \
  WARPLOOM_ANYWHERE name##3 make_##name##3(T x, T y, T z) {      \
    name##3 vector = {x, y, z};                                  \
    return vector;                                               \
  }                                                              \
  WARPLOOM_ANYWHERE name##4 make_##name##4(T x, T y, T z, T w) { \
    name##4 vector = {x, y, z, w};                               \
    return vector;                                               \
  }
WARPLOOM_VECTOR_FAMILIES(WARPLOOM_DEFINE_MAKERS)
#undef WARPLOOM_DEFINE_MAKERS
