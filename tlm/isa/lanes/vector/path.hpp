// Everything in this folder is compiled once for each of HostVectors, into a namespace of that
// name. Only code between WARPLOOM_BEGIN_PATH and WARPLOOM_END_PATH may use the wider instructions;
// a compiler flag would leak them into inline functions that the whole program shares.
#pragma once

// clang-format off
#if defined(WARPLOOM_PATH_AVX512)
#define WARPLOOM_PATH avx512
#define WARPLOOM_PATH_TARGET "avx2,fma,bmi2,avx512f,avx512dq,avx512bw,avx512vl"
#define WARPLOOM_PATH_BYTES 64
#elif defined(WARPLOOM_PATH_AVX2)
#define WARPLOOM_PATH avx2
#define WARPLOOM_PATH_TARGET "avx2,fma,bmi2"
#define WARPLOOM_PATH_BYTES 32
#else
#define WARPLOOM_PATH baseline
#define WARPLOOM_PATH_BYTES 16
#endif

#define WARPLOOM_PRAGMA_TEXT(...) _Pragma(#__VA_ARGS__)
#define WARPLOOM_PRAGMA(...) WARPLOOM_PRAGMA_TEXT(__VA_ARGS__)

#if !defined(WARPLOOM_PATH_TARGET)
#define WARPLOOM_BEGIN_PATH
#define WARPLOOM_END_PATH
#elif defined(__clang__)
#define WARPLOOM_BEGIN_PATH \
  WARPLOOM_PRAGMA(clang attribute push(__attribute__((target(WARPLOOM_PATH_TARGET))), apply_to = function))
#define WARPLOOM_END_PATH WARPLOOM_PRAGMA(clang attribute pop)
#else
#define WARPLOOM_BEGIN_PATH \
  WARPLOOM_PRAGMA(GCC push_options) WARPLOOM_PRAGMA(GCC target(WARPLOOM_PATH_TARGET))
#define WARPLOOM_END_PATH WARPLOOM_PRAGMA(GCC pop_options)
#endif
// clang-format on

#define WARPLOOM_INLINE [[gnu::always_inline]] inline
