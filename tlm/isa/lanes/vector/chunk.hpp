// A chunk is as many lanes as one host vector holds. Here are its types, and all that differs
// between hosts.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>
#include <utility>

#include "tlm/isa/lanes/vector/path.hpp"

#ifdef WARPLOOM_PATH_TARGET
#include <immintrin.h>
#endif

WARPLOOM_BEGIN_PATH
namespace warploom::isa::WARPLOOM_PATH {

inline constexpr unsigned kChunkLanes = WARPLOOM_PATH_BYTES / 4;

using Words = std::uint32_t __attribute__((vector_size(WARPLOOM_PATH_BYTES)));
using Ints = std::int32_t __attribute__((vector_size(WARPLOOM_PATH_BYTES)));
using Floats = float __attribute__((vector_size(WARPLOOM_PATH_BYTES)));
using Flags = Ints;  // what a comparison gives: all ones or all zeros

// These hold half a chunk.
using Longs = std::uint64_t __attribute__((vector_size(WARPLOOM_PATH_BYTES)));
using Doubles = double __attribute__((vector_size(WARPLOOM_PATH_BYTES)));

template <class To, class From>
WARPLOOM_INLINE To as(From value) {
  return __builtin_bit_cast(To, value);
}

template <class Vector, class Scalar>
WARPLOOM_INLINE Vector splat(Scalar value) {
  return value - Vector{};  // Unlike a sum, this keeps a negative zero.
}

WARPLOOM_INLINE Words load(const std::uint32_t* row) {
  Words words;
  std::memcpy(&words, row, sizeof words);
  return words;
}

WARPLOOM_INLINE void store(std::uint32_t* row, Words words) {
  std::memcpy(row, &words, sizeof words);
}

template <std::size_t... kLane>
WARPLOOM_INLINE Words laneBits(std::index_sequence<kLane...>) {
  return Words{(1U << kLane)...};
}

WARPLOOM_INLINE Flags flagsFromBits(std::uint64_t bits) {
  const Words own = laneBits(std::make_index_sequence<kChunkLanes>{});
  return (own & static_cast<std::uint32_t>(bits)) == own;
}

#if defined(WARPLOOM_PATH_AVX512)

inline constexpr bool kHostFuses = true;

WARPLOOM_INLINE unsigned bitsFromFlags(Flags flags) {
  return _mm512_movepi32_mask(as<__m512i>(flags));
}
WARPLOOM_INLINE Floats squareRoot(Floats x) {
  return _mm512_maskz_sqrt_ps(0xffff, x);  // The unmasked form trips a warning in GCC 12.
}
WARPLOOM_INLINE Floats fused(Floats a, Floats b, Floats c) {
  return _mm512_fmadd_ps(a, b, c);
}
WARPLOOM_INLINE Doubles fused(Doubles a, Doubles b, Doubles c) {
  return _mm512_fmadd_pd(a, b, c);
}
// The words at `places`, which are below 2^31, for the lanes of `mask`; the others keep `old`.
WARPLOOM_INLINE Words gatherWords(const std::uint8_t* bytes, Words places, std::uint64_t mask,
                                  Words old) {
  return as<Words>(
      _mm512_mask_i32gather_epi32(as<__m512i>(old), mask, as<__m512i>(places), bytes, 1));
}
// Each lane takes the word that its index names, modulo the lanes of a chunk.
WARPLOOM_INLINE Words permute(Words words, Words indices) {
  return as<Words>(
      _mm512_maskz_permutexvar_epi32(0xffff, as<__m512i>(indices), as<__m512i>(words)));
}
WARPLOOM_INLINE void scatterWords(std::uint8_t* bytes, Words places, std::uint64_t mask,
                                  Words words) {
  _mm512_mask_i32scatter_epi32(bytes, mask, as<__m512i>(places), as<__m512i>(words), 1);
}

#elif defined(WARPLOOM_PATH_AVX2)

inline constexpr bool kHostFuses = true;

WARPLOOM_INLINE unsigned bitsFromFlags(Flags flags) {
  return _mm256_movemask_ps(as<__m256>(flags));
}
WARPLOOM_INLINE Floats squareRoot(Floats x) {
  return _mm256_sqrt_ps(x);
}
WARPLOOM_INLINE Floats fused(Floats a, Floats b, Floats c) {
  return _mm256_fmadd_ps(a, b, c);
}
WARPLOOM_INLINE Doubles fused(Doubles a, Doubles b, Doubles c) {
  return _mm256_fmadd_pd(a, b, c);
}
WARPLOOM_INLINE Words gatherWords(const std::uint8_t* bytes, Words places, std::uint64_t mask,
                                  Words old) {
  return as<Words>(
      _mm256_mask_i32gather_epi32(as<__m256i>(old), reinterpret_cast<const int*>(bytes),
                                  as<__m256i>(places), as<__m256i>(flagsFromBits(mask)), 1));
}
WARPLOOM_INLINE Words permute(Words words, Words indices) {
  return as<Words>(_mm256_permutevar8x32_epi32(as<__m256i>(words), as<__m256i>(indices)));
}

#else

inline constexpr bool kHostFuses = false;

WARPLOOM_INLINE unsigned bitsFromFlags(Flags flags) {
  const Flags bits = flags & Flags{1, 2, 4, 8};
  const Flags pairs = bits | __builtin_shufflevector(bits, bits, 2, 3, 0, 1);
  return pairs[0] | pairs[1];
}
WARPLOOM_INLINE Floats squareRoot(Floats x) {
  return Floats{std::sqrt(x[0]), std::sqrt(x[1]), std::sqrt(x[2]), std::sqrt(x[3])};
}
template <class Vector>
WARPLOOM_INLINE Vector fused(Vector a, Vector b, Vector c) {
  for (unsigned lane = 0; lane < sizeof a / sizeof a[0]; ++lane) {
    c[lane] = std::fma(a[lane], b[lane], c[lane]);
  }
  return c;
}
WARPLOOM_INLINE Words gatherWords(const std::uint8_t* bytes, Words places, std::uint64_t mask,
                                  Words old) {
  for (unsigned lane = 0; lane < kChunkLanes; ++lane) {
    std::uint32_t word = old[lane];
    if ((mask >> lane & 1) != 0) std::memcpy(&word, bytes + places[lane], sizeof word);
    old[lane] = word;
  }
  return old;
}
WARPLOOM_INLINE Words permute(Words words, Words indices) {
  indices %= kChunkLanes;
  return Words{words[indices[0]], words[indices[1]], words[indices[2]], words[indices[3]]};
}

#endif

#ifndef WARPLOOM_PATH_AVX512
WARPLOOM_INLINE void scatterWords(std::uint8_t* bytes, Words places, std::uint64_t mask,
                                  Words words) {
  for (unsigned lane = 0; lane < kChunkLanes; ++lane) {
    const std::uint32_t word = words[lane];
    if ((mask >> lane & 1) != 0) std::memcpy(bytes + places[lane], &word, sizeof word);
  }
}
#endif

}  // namespace warploom::isa::WARPLOOM_PATH
WARPLOOM_END_PATH
