#include "tlm/spa/issue_queue.hpp"

#include <utility>

#include "tlm/isa/warp/bits.hpp"

namespace warploom {
namespace {

constexpr Wait kNoWait(kNever, Counter::CyclesIdle);
// The resources that few instructions need, which eligible() mostly need not look at.
constexpr unsigned kRare = ~(1U << kSp | 1U << kInteger | 1U << kShared | 1U << kCollector);

}  // namespace

void IssueQueue::place(unsigned slot, Wait wait, ResourceSet needs) {
  const isa::WarpMask warp = isa::bit(slot);
  remove(slot);
  entries_.waits[slot] = wait;
  if (wait.isOpenEnded()) {
    blocked_ |= warp;
    return;
  }
  insertTimed(slot, wait);
  needed_ |= needs;
  needingRare_ = (needingRare_ & ~warp) | ((needs & kRare) != 0 ? warp : 0);
  for (const unsigned resource : isa::BitsOf(std::exchange(entries_.needs[slot], needs) ^ needs))
    needing_[resource] ^= warp;
}

void IssueQueue::placeOnForecast(unsigned slot, Wait wait) {
  remove(slot);
  entries_.waits[slot] = wait;
  blocked_ |= isa::bit(slot);
  onForecast_ |= isa::bit(slot);
}

void IssueQueue::remove(unsigned slot) {
  const isa::WarpMask warp = isa::bit(slot);
  if ((timed_ & warp) != 0) removeTimed(slot);
  ready_ &= ~warp;
  blocked_ &= ~warp;
  onForecast_ &= ~warp;
}

isa::WarpMask IssueQueue::eligible(Cycle now, const Occupations& occupations) {
  promote(now);
  if (ready_ == 0) return 0;
  const auto heldBy = [&](unsigned resource) {
    return needing_[resource] & -isa::WarpMask{now < occupations[resource].until};
  };
  isa::WarpMask held = heldBy(kSp) | heldBy(kInteger) | heldBy(kShared) | heldBy(kCollector);
  if ((ready_ & needingRare_) != 0) {
    for (const unsigned resource : isa::BitsOf(needed_ & kRare)) held |= heldBy(resource);
  }
  return ready_ & ~held;
}

Occupation IssueQueue::stall(Cycle now, const Occupations& occupations) const {
  if (ready_ == 0 && onForecast_ != 0) return forecastStall(now);
  if (ready_ == 0 && timed_ == 0) return {kNever, blockedCause()};

  Occupation stall{timed_ != 0 ? soonest_.until() : kNever, soonest_.cause()};
  bool isBlamed = false;
  for (const unsigned resource : isa::BitsOf(ready_ != 0 ? needed_ : 0)) {
    const Occupation& occupation = occupations[resource];
    if (occupation.until <= now || (needing_[resource] & ready_) == 0) continue;
    stall.until = std::min(stall.until, occupation.until);
    if (!std::exchange(isBlamed, true)) stall.cause = occupation.cause;
  }
  return stall;
}

inline void IssueQueue::promote(Cycle now) {
  while (soonest_.until() <= now) {
    const isa::WarpMask warp = isa::bit(inOrder(first_++));
    ready_ |= warp;
    timed_ &= ~warp;
    soonest_ = timed_ != 0 ? entries_.waits[inOrder(first_)] : kNoWait;
  }
}

// Most latencies are alike, so the latest to come is mostly the last to be due.
inline void IssueQueue::insertTimed(unsigned slot, Wait wait) {
  timed_ |= isa::bit(slot);
  soonest_ = std::min(soonest_, wait);
  unsigned place = end_++;
  for (; place != first_ && entries_.waits[inOrder(place - 1)] > wait; --place)
    inOrder(place) = inOrder(place - 1);
  inOrder(place) = slot;
}

void IssueQueue::removeTimed(unsigned slot) {
  timed_ &= ~isa::bit(slot);
  unsigned place = first_;
  while (inOrder(place) != slot) ++place;
  for (--end_; place != end_; ++place) inOrder(place) = inOrder(place + 1);
  soonest_ = timed_ != 0 ? entries_.waits[inOrder(first_)] : kNoWait;
}

Occupation IssueQueue::forecastStall(Cycle now) const {
  Wait soonest = soonest_;
  for (const unsigned slot : isa::BitsOf(onForecast_))
    soonest = std::min(soonest, entries_.waits[slot]);
  if (soonest.until() > now) return {soonest.until(), soonest.cause()};
  // A result is overdue.
  return {timed_ != 0 ? soonest_.until() : kNever, Counter::CyclesDependency};
}

// The counters stand in order of blame: a barrier only waits for warps that wait for something.
Counter IssueQueue::blockedCause() const {
  Counter cause = Counter::CyclesIdle;
  for (const unsigned slot : isa::BitsOf(blocked_))
    cause = std::min(cause, entries_.waits[slot].cause());
  return cause;
}

}  // namespace warploom
