#pragma once

#include <boost/container/small_vector.hpp>

#include "tlm/base/cycle.hpp"
#include "tlm/config/config.hpp"
#include "tlm/isa/warp/decoded.hpp"

namespace warploom {

// A scheduler's banked registers. An instruction holds a collector until the banks have read out
// its operands. Register r of the scheduler's nth warp lies in bank r + n, modulo the banks.
class OperandCollectors {
 public:
  explicit OperandCollectors(const Config::Sm& sm);

  // When an instruction can next have a collector.
  [[nodiscard]] Cycle freeAt() const { return collectors_.front(); }
  // Returns the cycles that it waits for the banks, beyond the time of one read.
  unsigned collect(const isa::Decoded& decoded, unsigned nthWarp, Cycle now);

 private:
  unsigned warpSize_;
  unsigned wordShift_;
  // Until when each is busy, in the times of words.
  boost::container::small_vector<std::uint64_t, 2> banks_;
  boost::container::small_vector<Cycle, 4> collectors_;  // when each is free, the soonest first
};

}  // namespace warploom
