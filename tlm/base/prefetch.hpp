#pragma once

#include <cstddef>

namespace warploom {

inline constexpr std::size_t kHostLineBytes = 64;

// Starts to bring memory into the host's cache, so that several misses overlap. Only speed depends
// on it, and the address may be anything.
template <std::size_t kBytes>
void prefetch(const void* first) {
#pragma GCC unroll 8
  for (std::size_t offset = 0; offset < kBytes; offset += kHostLineBytes)
    __builtin_prefetch(static_cast<const char*>(first) + offset);
}

template <class Object>
void prefetch(const Object& object) {
  prefetch<sizeof object>(&object);
}

}  // namespace warploom
