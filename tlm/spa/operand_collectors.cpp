#include "tlm/spa/operand_collectors.hpp"

#include <algorithm>

#include "tlm/isa/warp/bits.hpp"

namespace warploom {

OperandCollectors::OperandCollectors(const Config::Sm& sm)
    : warpSize_(sm.warpSize),
      wordShift_(isa::lowestBit(sm.bankWords)),
      banks_(sm.registerBanks),
      collectors_(sm.collectors) {}

unsigned OperandCollectors::collect(const isa::Decoded& decoded, unsigned nthWarp, Cycle now) {
  const std::uint64_t start = now << wordShift_;
  std::uint64_t end = start + warpSize_;
  for (const unsigned index : decoded.readRegisters) {
    std::uint64_t& bank = banks_[(index + nthWarp) & (banks_.size() - 1)];
    bank = std::max(bank, start) + warpSize_;
    end = std::max(end, bank);
  }
  const Cycle lastReadAt = (end - 1) >> wordShift_;
  // The first is taken, and goes back in its place, which is mostly the last.
  std::size_t place = 0;
  for (; place + 1 < collectors_.size() && collectors_[place + 1] <= lastReadAt + 1; ++place)
    collectors_[place] = collectors_[place + 1];
  collectors_[place] = lastReadAt + 1;
  return lastReadAt - ((start + warpSize_ - 1) >> wordShift_);
}

}  // namespace warploom
