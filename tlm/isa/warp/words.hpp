// Loads and stores of 32-bit words, the commonest accesses by far, without making an Access. Each
// function returns false, having done nothing, if a lane would fault or lies elsewhere.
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

// For the shared operand of arithmetic.
inline bool readSharedSource(const Decoded& decoded, Warp& warp, LaneMask mask, Row& row) {
  const Window window = sharedWindowOf(*warp.block);
  if (decoded.sharedBase != kZeroRegister) {
    return rowMoves().load(window, decoded.addressesOf(decoded.sharedSource, warp, mask),
                           row.words.data());
  }
  const std::uint64_t address = decoded.instruction.src[decoded.sharedSource].value;
  if (address % 4 != 0 || address + 4 > window.size) return false;
  std::uint32_t word = 0;
  std::memcpy(&word, window.bytes + address, sizeof word);
  rowMoves().fill(row.words.data(), word, warp.lanes);
  return true;
}

}  // namespace warploom::isa
