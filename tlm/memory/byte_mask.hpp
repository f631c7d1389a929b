// Some of the bytes of an aligned block of MemoryRequest::kMaxBytes.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>

#include "tlm/base/memory_protocol.hpp"

namespace warploom {

using ByteMask = __uint128_t;  // a bit for each byte of the block

inline constexpr unsigned kBlockBytes = MemoryRequest::kMaxBytes;
inline constexpr ByteMask kWholeBlock = ~ByteMask{0};

// `count` is not 0.
constexpr ByteMask bytesFrom(unsigned first, unsigned count) {
  return ~ByteMask{0} >> (kBlockBytes - count) << first;
}

constexpr unsigned zerosBelow(ByteMask mask) {
  const auto low = static_cast<std::uint64_t>(mask);
  return low != 0 ? std::countr_zero(low)
                  : 64 + std::countr_zero(static_cast<std::uint64_t>(mask >> 64));
}

// Calls visit(first, count) for each run of bytes.
template <class Visit>
void forEachRun(ByteMask mask, Visit visit) {
  while (mask != 0) {
    const unsigned first = zerosBelow(mask);
    const unsigned count = zerosBelow(~(mask >> first));
    visit(first, count);
    mask &= ~bytesFrom(first, count);
  }
}

// Copies those of `count` bytes that are enabled.
inline void copyEnabled(std::uint8_t* to, const std::uint8_t* from, const std::uint8_t* enables,
                        unsigned count) {
  using Chunk [[gnu::vector_size(16)]] = std::uint8_t;
  unsigned at = 0;
  for (; at + sizeof(Chunk) <= count; at += sizeof(Chunk)) {
    Chunk old, fresh, flags;
    std::memcpy(&old, to + at, sizeof old);
    std::memcpy(&fresh, from + at, sizeof fresh);
    std::memcpy(&flags, enables + at, sizeof flags);
    old = flags == MemoryRequest::kEnabled ? fresh : old;
    std::memcpy(to + at, &old, sizeof old);
  }
  for (; at < count; ++at) {
    if (enables[at] == MemoryRequest::kEnabled) to[at] = from[at];
  }
}

// A block of which only some bytes are known.
struct PartialBlock {
  // In both, the other bytes start at `offset` in the block, as a request's do.
  void take(const MemoryRequest::Bytes& from, unsigned offset, ByteMask mask) {
    known |= mask;
    if (mask == kWholeBlock) {
      data = from;
      return;
    }
    forEachRun(mask, [&](unsigned first, unsigned count) {
      std::memcpy(&data[first], &from[first - offset], count);
    });
  }
  void give(MemoryRequest::Bytes& to, unsigned offset, ByteMask mask) const {
    if ((mask & known) == kWholeBlock) {
      to = data;
      return;
    }
    forEachRun(mask & known, [&](unsigned first, unsigned count) {
      std::memcpy(&to[first - offset], &data[first], count);
    });
  }

  ByteMask known = 0;
  MemoryRequest::Bytes data{};
};

}  // namespace warploom
