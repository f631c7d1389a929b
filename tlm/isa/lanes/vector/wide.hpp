// A chunk of doubles, which takes two host vectors, and the ways into and out of it.
#pragma once

#include <bit>
#include <utility>

#include "tlm/isa/lanes/vector/chunk.hpp"

WARPLOOM_BEGIN_PATH
namespace warploom::isa::WARPLOOM_PATH {

static_assert(std::endian::native == std::endian::little);

struct Wide {
  Doubles first;
  Doubles second;
};

// The same 64-bit values as two registers hold them.
struct WordPair {
  Words low;
  Words high;
};

template <auto kOperation, class... Arguments>
WARPLOOM_INLINE Wide each(Arguments... arguments) {
  return {kOperation(arguments.first...), kOperation(arguments.second...)};
}

WARPLOOM_INLINE Wide operator*(Wide a, Wide b) {
  return {a.first * b.first, a.second * b.second};
}
WARPLOOM_INLINE Wide operator+(Wide a, Wide b) {
  return {a.first + b.first, a.second + b.second};
}
WARPLOOM_INLINE Wide operator-(Wide a) {
  return {-a.first, -a.second};
}

using DoublesOfChunk = double __attribute__((vector_size(2 * WARPLOOM_PATH_BYTES)));
using EveryLane = std::make_index_sequence<kChunkLanes>;

WARPLOOM_INLINE Wide widen(Floats x) {
  const auto doubles = __builtin_convertvector(x, DoublesOfChunk);
  return __builtin_bit_cast(Wide, doubles);
}

template <std::size_t... kLane>
WARPLOOM_INLINE Floats narrow(Wide x, std::index_sequence<kLane...>) {
  using HalfFloats = float __attribute__((vector_size(WARPLOOM_PATH_BYTES / 2)));
  const auto first = __builtin_convertvector(x.first, HalfFloats);
  const auto second = __builtin_convertvector(x.second, HalfFloats);
  return __builtin_shufflevector(first, second, kLane...);
}
// Rounds to nearest.
WARPLOOM_INLINE Floats narrow(Wide x) {
  return narrow(x, EveryLane{});
}

template <std::size_t kFirst, std::size_t... kLane>
WARPLOOM_INLINE Doubles interleave(WordPair pair, std::index_sequence<kLane...>) {
  return as<Doubles>(__builtin_shufflevector(pair.low, pair.high,
                                             (kFirst + kLane / 2 + kLane % 2 * kChunkLanes)...));
}
WARPLOOM_INLINE Wide join(WordPair pair) {
  return {interleave<0>(pair, EveryLane{}), interleave<kChunkLanes / 2>(pair, EveryLane{})};
}

template <std::size_t kWord, std::size_t... kLane>
WARPLOOM_INLINE Words deinterleave(Wide x, std::index_sequence<kLane...>) {
  return __builtin_shufflevector(as<Words>(x.first), as<Words>(x.second), (2 * kLane + kWord)...);
}
WARPLOOM_INLINE WordPair split(Wide x) {
  return {deinterleave<0>(x, EveryLane{}), deinterleave<1>(x, EveryLane{})};
}

}  // namespace warploom::isa::WARPLOOM_PATH
WARPLOOM_END_PATH
