// Loads and stores of 32-bit words, the commonest accesses by far, without making an Access. Each
// function returns false or null, having done nothing, if a lane would fault or lies elsewhere.
#pragma once

#include <cstring>

#include "tlm/isa/warp/access.hpp"
#include "tlm/isa/warp/execute.hpp"

namespace warploom::isa {

// For a Ld or St.
inline bool moveWords(const Decoded& decoded, Warp& warp, const LaneAddresses& addresses,
                      const Window& window) {
  return decoded.instruction.opcode == Opcode::Ld
             ? rowMoves().load(window, addresses, decoded.resultIn(warp))
             : rowMoves().store(window, addresses, decoded.sources[1].in(warp));
}

// For a memory source of arithmetic that has no base register.
inline const std::uint32_t* readUniformWord(const Decoded& decoded, const Window& window,
                                            std::uint64_t address) {
  if (address % 4 != 0 || address - window.first + 4 > window.size) return nullptr;
  std::uint32_t word = 0;
  std::memcpy(&word, window.bytes + (address - window.first), sizeof word);
  return decoded.memoryRow->of(word);
}

// For the shared source of arithmetic. The values may be put in `scratch`.
inline const std::uint32_t* readSharedSource(const Decoded& decoded, Warp& warp, LaneMask mask,
                                             Row& scratch) {
  const Window window = sharedWindowOf(*warp.block);
  if (decoded.sharedBase == kZeroRegister)
    return readUniformWord(decoded, window, decoded.instruction.src[decoded.sharedSource].value);
  const LaneAddresses addresses = decoded.addressesOf(decoded.sharedSource, warp, mask);
  return rowMoves().load(window, addresses, scratch.words.data()) ? scratch.words.data() : nullptr;
}

}  // namespace warploom::isa
