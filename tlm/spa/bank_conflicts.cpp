#include "tlm/spa/bank_conflicts.hpp"

#include <algorithm>

namespace warploom {
namespace {

// The lanes that one pass leaves over.
template <class BankOf>
isa::LaneMask servePass(const isa::Access& access, isa::LaneMask lanes, BankOf bankOf) {
  const bool broadcasts = access.opcode != isa::Opcode::Atom;
  const std::uint64_t broadcastWord = access.address[isa::lowestBit(lanes)] / 4;
  std::uint64_t busyBanks = 0;
  isa::LaneMask left = 0;
  for (const unsigned lane : isa::BitsOf(lanes)) {
    const std::uint64_t word = access.address[lane] / 4;
    const std::uint64_t bank = isa::bit(bankOf(word));
    const bool isBroadcast = broadcasts && word == broadcastWord;
    if ((busyBanks & bank) != 0 && !isBroadcast) left |= isa::bit(lane);
    busyBanks |= bank;
  }
  return left;
}

template <class BankOf>
BankPasses count(const isa::Access& access, unsigned banks, BankOf bankOf) {
  unsigned groups = 0;
  unsigned passes = 0;
  for (unsigned first = 0; first < access.lanes; first += banks) {
    isa::LaneMask lanes = access.mask & (isa::firstLanes(banks) << first);
    groups += lanes != 0 ? 1 : 0;
    for (; lanes != 0; ++passes) lanes = servePass(access, lanes, bankOf);
  }
  const unsigned words = std::max(1U, isa::bytesOf(access.type) / 4);
  const unsigned repeats = access.opcode == isa::Opcode::Atom ? 2 * words : words;
  return {passes * repeats, (passes - groups) * repeats};
}

}  // namespace

BankPasses countBankPasses(const isa::Access& access, unsigned banks) {
  if ((banks & (banks - 1)) == 0) {
    return count(access, banks, [=](std::uint64_t word) { return word & (banks - 1); });
  }
  return count(access, banks, [=](std::uint64_t word) { return word % banks; });
}

}  // namespace warploom
