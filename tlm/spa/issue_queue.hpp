#pragma once

#include <array>

#include "tlm/spa/scoreboard.hpp"

namespace warploom {

// What an instruction must find free. When several hold warps back, the first gets the blame.
enum Resource : std::uint8_t {
  kSp,
  kInteger,
  kAnyMultiplier,
  kTensor,
  kShared,
  kSfu,
  kDp,
  kConstant,
  kLsu,
  kBulk,
  kTexture,
  kCollector,
  kResources
};
using ResourceSet = std::uint16_t;

struct Occupation {
  Cycle until = 0;
  Counter cause = Counter::CyclesSpBusy;
};
using Occupations = std::array<Occupation, kResources>;

// Sorts a scheduler's warps by what they wait for, so that finding those that can issue, or the
// reason why none can, takes no scan. A warp is ready, waits for a known cycle, or is blocked.
class IssueQueue {
 public:
  // An SM's queues keep these together, as their slots interleave.
  struct Entries {
    std::array<Wait, isa::kMaxWarps> waits{};
    std::array<ResourceSet, isa::kMaxWarps> needs{};
  };

  explicit IssueQueue(Entries& entries) : entries_(entries) {}

  void place(unsigned slot, Wait wait, ResourceSet needs = 0);
  // The warp is blocked, but is blamed as if it waited for that cycle.
  void placeOnForecast(unsigned slot, Wait wait);
  void remove(unsigned slot);
  [[nodiscard]] bool isBlocked(unsigned slot) const { return (blocked_ >> slot & 1) != 0; }
  [[nodiscard]] isa::WarpMask needing(Resource resource) const { return needing_[resource]; }
  // What the warp was last placed under.
  [[nodiscard]] Wait waitOf(unsigned slot) const { return entries_.waits[slot]; }

  // `now` never decreases from one of these calls to the next.
  isa::WarpMask eligible(Cycle now, const Occupations& occupations);
  // After it has found none: why, and until when that reason holds at least.
  [[nodiscard]] Occupation stall(Cycle now, const Occupations& occupations) const;

 private:
  std::uint16_t& inOrder(unsigned place) { return order_[place % order_.size()]; }
  void promote(Cycle now);
  void insertTimed(unsigned slot, Wait wait);
  void removeTimed(unsigned slot);
  [[nodiscard]] Occupation forecastStall(Cycle now) const;
  [[nodiscard]] Counter blockedCause() const;

  Entries& entries_;
  ResourceSet needed_ = 0;  // by any warp, ever
  isa::WarpMask ready_ = 0;
  isa::WarpMask needingRare_ = 0;
  isa::WarpMask timed_ = 0;
  isa::WarpMask blocked_ = 0;
  isa::WarpMask onForecast_ = 0;               // some of the blocked
  Wait soonest_{kNever, Counter::CyclesIdle};  // of the timed warps
  unsigned first_ = 0;
  unsigned end_ = 0;
  std::array<std::uint16_t, isa::kMaxWarps> order_{};  // a ring of their slots, the soonest first
  std::array<isa::WarpMask, kResources> needing_{};
};

}  // namespace warploom
