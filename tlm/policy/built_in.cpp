#include "tlm/policy/built_in.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>

namespace warploom {
namespace {

using policy::WarpMask;

class RoundRobin final : public policy::WarpScheduler {
 public:
  unsigned pick(WarpMask eligible, const policy::Warps& /*warps*/) override {
    const WarpMask later = eligible & afterLast_;
    const unsigned slot = std::countr_zero(later != 0 ? later : eligible);
    afterLast_ = ~WarpMask{1} << slot;
    return slot;
  }

 private:
  WarpMask afterLast_ = 0;
};

// Stays with one warp for as long as it can issue, then takes the one that started first.
class GreedyThenOldest final : public policy::WarpScheduler {
 public:
  void started(unsigned slot) override {
    count_ = std::remove(byAge_.begin(), byAge_.begin() + count_, slot) - byAge_.begin();
    byAge_[count_++] = slot;
    current_ &= ~(WarpMask{1} << slot);
  }

  unsigned pick(WarpMask eligible, const policy::Warps& /*warps*/) override {
    if ((eligible & current_) != 0) return std::countr_zero(current_);
    const unsigned oldest =
        *std::ranges::find_if(byAge_, [=](unsigned slot) { return (eligible >> slot & 1) != 0; });
    current_ = WarpMask{1} << oldest;
    return oldest;
  }

 private:
  WarpMask current_ = 0;
  std::uint8_t count_ = 0;
  std::array<std::uint8_t, std::numeric_limits<WarpMask>::digits> byAge_{};  // the oldest first
};

class FirstFree final : public policy::BlockScheduler {
 public:
  [[nodiscard]] std::optional<unsigned> pick(std::uint64_t /*block*/,
                                             const policy::Sms& sms) const override {
    return sms.firstFree();
  }
};

// Gives up the line that was filled, or as Lru has it used, longest ago.
class Fifo : public policy::Replacement {
 public:
  explicit Fifo(const Shape& shape) : sets_(shape.sets), ways_(shape.ways) {}

  void filled(unsigned set, unsigned way, std::uint64_t /*line*/) final {
    stamps_.resize(sets_ * ways_);  // a cache that is never used costs no memory
    stamp(set, way);
  }
  unsigned victim(unsigned set) final {
    const auto stamps = std::span(stamps_).subspan(set * ways_, ways_);
    // Written for conditional moves: which way is the oldest is hard to predict.
    unsigned oldest = 0;
    std::uint64_t least = stamps.front();
    for (unsigned way = 1; way < ways_; ++way) {
      oldest = stamps[way] < least ? way : oldest;
      least = std::min(least, stamps[way]);
    }
    return oldest;
  }

 protected:
  void stamp(unsigned set, unsigned way) { stamps_[set * ways_ + way] = ++latest_; }

 private:
  std::size_t sets_;
  std::size_t ways_;
  std::vector<std::uint64_t> stamps_;
  std::uint64_t latest_ = 0;
};

class Lru final : public Fifo {
 public:
  using Fifo::Fifo;

  void used(unsigned set, unsigned way) override { stamp(set, way); }
};

unsigned hashBelow(unsigned count, std::uint64_t number) {
  constexpr std::uint64_t kGoldenRatio = 0x9e37'79b9'7f4a'7c15;
  std::uint64_t hash = number * kGoldenRatio;
  hash = (hash ^ hash >> 32) * kGoldenRatio;  // one product alone leaves some strides unmixed
  return static_cast<unsigned>((hash >> 32) * count >> 32);
}

// Rotates each stripe by a hash of its number, so that no stride keeps to a few partitions.
class Hashed : public policy::AddressMap {
 public:
  [[nodiscard]] unsigned partitionOf(Piece piece) const final {
    return (piece.index + hashBelow(piece.count, piece.stripe)) % piece.count;
  }
};

// Nor to a few sets of an L2. Lines move in pairs, so that neighbours in a DRAM row, which come
// together, also leave together.
class Scrambled final : public Hashed {
 public:
  [[nodiscard]] unsigned setRotationOf(std::uint64_t turn, unsigned sets) const override {
    return 2 * hashBelow(sets / 2, turn);
  }
};

class Fcfs final : public policy::DramScheduler {
 public:
  [[nodiscard]] const policy::DramRequest* pick(policy::DramRequests waiting,
                                                const policy::DramState& /*dram*/) const override {
    return waiting.front();
  }
};

Policies makeBuiltIn() {
  Policies policies;
  policies.add<RoundRobin>("round_robin");
  policies.add<GreedyThenOldest>("greedy_then_oldest");
  policies.add<policy::BlockScheduler>("in_turn");
  policies.add<FirstFree>("first_free");
  policies.add<Lru>("lru");
  policies.add<Fifo>("fifo");
  policies.add<policy::AddressMap>("interleaved");
  policies.add<Hashed>("hashed");
  policies.add<Scrambled>("scrambled");
  addFrFcfs(policies);
  policies.add<Fcfs>("fcfs");
  return policies;
}

}  // namespace

const Policies& builtInPolicies() {
  // Never destroyed, since a run's report is written in an exit handler.
  static const Policies& policies = *new Policies(makeBuiltIn());
  return policies;
}

}  // namespace warploom
