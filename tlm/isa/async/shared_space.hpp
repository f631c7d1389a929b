// The operands of asynchronous instructions, and their only way into shared memory.
#pragma once

#include <cstdint>

#include "tlm/isa/cluster/addresses.hpp"
#include "tlm/isa/warp/decoded.hpp"

namespace warploom::isa {

// Those bytes, as `block` addresses them; null if any lies outside its own memory.
template <class MaybeConstBlock>
auto sharedBytesAt(MaybeConstBlock& block, std::uint32_t address, std::uint64_t bytes) {
  const bool isOwn = withoutRank(block.rank, address) == offsetInBlock(address);
  const std::uint32_t offset = offsetInBlock(address);
  return isOwn && offset + bytes <= block.shared.size() ? block.shared.data() + offset : nullptr;
}

inline std::uint32_t wordOf(const Decoded& decoded, const Warp& warp, unsigned position,
                            unsigned lane, unsigned word = 0) {
  return decoded.sources[position].in(warp)[word * warp.lanes + lane];
}

// Of the instruction's memory operand.
inline std::uint64_t addressOf(const Decoded& decoded, const Warp& warp, unsigned lane) {
  return decoded.addressesOf(0, warp, LaneMask{1} << lane).of(lane);
}

}  // namespace warploom::isa
