#include "tlm/spa/bank_conflicts.hpp"

#include <algorithm>
#include <stdexcept>
#include <string>

namespace warploom {
namespace {

using isa::Layout;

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
  const bool isFree = access.layout == Layout::UnitStride
                          ? isa::bytesOf(access.type) == 4
                          : access.layout == Layout::Uniform && access.opcode != isa::Opcode::Atom;
  for (unsigned first = 0; first < access.lanes; first += banks) {
    isa::LaneMask lanes = access.mask & (isa::firstLanes(banks) << first);
    groups += lanes != 0 ? 1 : 0;
    for (; lanes != 0; ++passes) lanes = isFree ? 0 : servePass(access, lanes, bankOf);
  }
  const unsigned words = std::max(1U, isa::bytesOf(access.type) / 4);
  const unsigned repeats = access.opcode == isa::Opcode::Atom ? 2 * words : words;
  return {passes * repeats, (passes - groups) * repeats};
}

// The banks as an access of its width sees them: a wide element takes several side by side.
class MulticastBanks {
 public:
  MulticastBanks(const isa::Access& access, unsigned banks)
      : access_(access),
        shift_(std::max(2U, isa::lowestBit(isa::bytesOf(access.type)))),
        slots_(std::max(1U, banks >> (shift_ - 2))),
        shares_(access.opcode != isa::Opcode::Atom),
        fitsBanks_(access.layout == Layout::Uniform ||
                   (access.layout == Layout::Near && banks * 4 >= isa::kNearBytes)) {}

  // How many lanes the banks can serve with different elements at once.
  [[nodiscard]] unsigned width() const { return slots_; }

  // The most elements that `count` lanes from `first` on want of one bank.
  [[nodiscard]] unsigned degree(unsigned first, unsigned count) const {
    if (first >= access_.lanes) return 0;
    isa::LaneMask lanes = access_.mask & (isa::firstLanes(std::min(count, access_.lanes)) << first);
    if (lanes == 0) return 0;
    if (shares_ && (fitsBanks_ || (access_.layout == Layout::UnitStride && count <= slots_)))
      return 1;
    unsigned passes = 0;
    for (; lanes != 0; ++passes) lanes = servePass(lanes);
    return passes;
  }

  // From the passes of a load or store, and those that it would take without conflicts.
  [[nodiscard]] BankPasses total(unsigned passes, unsigned atBest) const {
    const unsigned repeats = shares_ ? 1 : 2;
    return {passes * repeats, (passes - atBest) * repeats};
  }

 private:
  [[nodiscard]] isa::LaneMask servePass(isa::LaneMask lanes) const {
    const bool isPowerOfTwo = std::has_single_bit(slots_);
    std::array<std::uint32_t, 64> served;  // only those of busy slots are read
    std::uint64_t busy = 0;
    isa::LaneMask left = 0;
    for (const unsigned lane : isa::BitsOf(lanes)) {
      const auto element = static_cast<std::uint32_t>(access_.address[lane] >> shift_);
      const unsigned slot = isPowerOfTwo ? element & (slots_ - 1) : element % slots_;
      if ((busy & isa::bit(slot)) == 0) {
        busy |= isa::bit(slot);
        served[slot] = element;
      } else if (!shares_ || served[slot] != element) {
        left |= isa::bit(lane);
      }
    }
    return left;
  }

  const isa::Access& access_;
  unsigned shift_;
  unsigned slots_;
  bool shares_;
  bool fitsBanks_;  // no two of its elements are in one bank
};

// Words, of which no two differing ones can be in one bank.
bool takesOnePass(const isa::Access& access, unsigned banks) {
  return access.layout != Layout::Unknown && isa::bytesOf(access.type) == 4 &&
         access.opcode != isa::Opcode::Atom && access.mask != 0 && banks >= access.lanes &&
         banks * 4 >= isa::kNearBytes;
}

BankPasses sumOverGroups(const isa::Access& access, const MulticastBanks& banks, unsigned group) {
  unsigned passes = 0;
  unsigned groups = 0;
  for (unsigned first = 0; first < access.lanes; first += group) {
    const unsigned degree = banks.degree(first, group);
    passes += degree;
    groups += degree != 0 ? 1 : 0;
  }
  return banks.total(passes, groups);
}

// Whether each lane has the address of the one `distance` away in its quad, if that is active.
bool pairsUp(const isa::Access& access, unsigned distance) {
  for (const unsigned lane : isa::BitsOf(access.mask)) {
    const unsigned other = lane ^ distance;
    if ((access.mask & isa::bit(other)) != 0 && access.address[other] != access.address[lane])
      return false;
  }
  return true;
}

}  // namespace

BankPasses countBankPasses(const isa::Access& access, unsigned banks) {
  if ((banks & (banks - 1)) == 0) {
    return count(access, banks, [=](std::uint64_t word) { return word & (banks - 1); });
  }
  return count(access, banks, [=](std::uint64_t word) { return word % banks; });
}

BankPasses countMulticastPasses(const isa::Access& access, unsigned banks) {
  if (takesOnePass(access, banks)) return {1, 0};
  const MulticastBanks view(access, banks);
  const unsigned width = view.width();
  if (isa::bytesOf(access.type) < 16) return sumOverGroups(access, view, width);
  unsigned passes = 0;
  unsigned atBest = 0;
  for (unsigned first = 0; first < access.lanes; first += 2 * width) {
    const unsigned worse = std::max(view.degree(first, width), view.degree(first + width, width));
    if (worse == 0) continue;
    passes += 1 + worse;
    atBest += 2;
  }
  return view.total(passes, atBest);
}

BankPasses countPhasePasses(const isa::Access& access, unsigned banks) {
  if (takesOnePass(access, banks)) return {1, 0};
  const MulticastBanks view(access, banks);
  const bool joinsGroups = isa::bytesOf(access.type) > 4 && access.opcode == isa::Opcode::Ld &&
                           (pairsUp(access, 1) || pairsUp(access, 2));
  return sumOverGroups(access, view, view.width() * (joinsGroups ? 2 : 1));
}

BankRule bankRuleCalled(std::string_view name) {
  if (name == "one_broadcast") return countBankPasses;
  if (name == "multicast") return countMulticastPasses;
  if (name == "phases") return countPhasePasses;
  throw std::invalid_argument("no rule for bank conflicts is called " + std::string(name));
}

}  // namespace warploom
