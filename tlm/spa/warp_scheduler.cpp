#include "tlm/spa/warp_scheduler.hpp"

#include <array>
#include <limits>
#include <stdexcept>
#include <string>

#include "tlm/isa/warp/bits.hpp"

namespace warploom {
namespace {

class RoundRobin final : public WarpScheduler {
 public:
  unsigned pick(isa::WarpMask eligible) override {
    const isa::WarpMask later = eligible & afterLast_;
    const unsigned slot = isa::lowestBit(later != 0 ? later : eligible);
    afterLast_ = ~isa::WarpMask{1} << slot;
    return slot;
  }

 private:
  isa::WarpMask afterLast_ = 0;
};

// Stays with one warp for as long as it can issue, then takes the one that started first.
class GreedyThenOldest final : public WarpScheduler {
 public:
  void started(unsigned slot) override {
    startOrder_[slot] = ++starts_;
    current_ &= ~isa::bit(slot);
  }

  unsigned pick(isa::WarpMask eligible) override {
    if ((eligible & current_) != 0) return isa::lowestBit(current_);
    unsigned oldest = isa::lowestBit(eligible);
    for (const unsigned slot : isa::BitsOf(eligible)) {
      if (startOrder_[slot] < startOrder_[oldest]) oldest = slot;
    }
    current_ = isa::bit(oldest);
    return oldest;
  }

 private:
  std::array<std::uint64_t, std::numeric_limits<isa::WarpMask>::digits> startOrder_{};
  std::uint64_t starts_ = 0;
  isa::WarpMask current_ = 0;
};

}  // namespace

std::unique_ptr<WarpScheduler> makeWarpScheduler(std::string_view name) {
  if (name == "round_robin") return std::make_unique<RoundRobin>();
  if (name == "greedy_then_oldest") return std::make_unique<GreedyThenOldest>();
  throw std::invalid_argument("no warp scheduler is called " + std::string(name));
}

}  // namespace warploom
