#include "tlm/base/agenda.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "tlm/base/clocked.hpp"

namespace warploom {
namespace {

constexpr std::uint64_t bitOf(unsigned index) {
  return std::uint64_t{1} << index % 64;
}

}  // namespace

Agenda::Agenda(const sc_core::sc_module_name& name, const ClockDomain& clock)
    : sc_module(name), clock_(clock), edge_("edge") {
  SC_METHOD(runEdge);
  sensitive << edge_;
  dont_initialize();
}

unsigned Agenda::enrol(Clocked& unit) {
  if (units_.size() % kWordBits == 0) wheels_.emplace_back();
  units_.push_back(&unit);
  return units_.size() - 1;
}

void Agenda::bringForward(unsigned unit, Cycle from, Cycle to) {
  move(unit, from, to);
  if (to >= notifiedFor_) return;
  notifiedFor_ = to;
  edge_.notify(clock_.until(to));
}

// Meanwhile notifiedFor_ stays at this edge, so that no request notifies anything.
void Agenda::runEdge() {
  const Cycle now = origin_ = notifiedFor_;
  ++wakeUps_.edges;
  if (firstDistant_ - now < kSlots) sortDistant();
  const unsigned slot = now % kSlots;
  usedSlots_[slot / kWordBits] &= ~bitOf(slot);

  unsigned first = 0;
  for (Wheel& wheel : wheels_) {
    for (std::uint64_t due = std::exchange(wheel[slot], 0); due != 0; due &= due - 1) {
      const unsigned number = first + std::countr_zero(due);
      Clocked& unit = *units_[number];
      unit.scheduled_ = kNever;
      const Cycle wanted = unit.tick(now);
      const Cycle next = clock_.wakesEveryCycle() ? now + 1 : std::max(wanted, now + 1);
      if (next < unit.scheduled_) move(number, std::exchange(unit.scheduled_, next), next);
      ++wakeUps_.units;
    }
    first += kWordBits;
  }

  notifiedFor_ = nextEdge();
  if (notifiedFor_ != kNever) edge_.notify(clock_.until(notifiedFor_));
}

[[gnu::always_inline]] inline void Agenda::move(unsigned unit, Cycle from, Cycle to) {
  if (from != kNever) withdraw(unit, from);
  enter(unit, to);
}

inline void Agenda::enter(unsigned unit, Cycle cycle) {
  unsigned slot = cycle % kSlots;
  if (cycle - origin_ < kSlots) {
    usedSlots_[slot / kWordBits] |= bitOf(slot);
  } else {
    slot = kDistant;
    firstDistant_ = std::min(firstDistant_, cycle);
  }
  wheels_[unit / kWordBits][slot] |= bitOf(unit);
}

// An edge that nobody wants any more must not be run: it would count as activity.
void Agenda::withdraw(unsigned unit, Cycle cycle) {
  const unsigned slot = cycle - origin_ < kSlots ? cycle % kSlots : kDistant;
  wheels_[unit / kWordBits][slot] &= ~bitOf(unit);
  if (slot == kDistant) {
    if (cycle == firstDistant_) sortDistant();
    return;
  }
  std::uint64_t others = 0;
  for (const Wheel& wheel : wheels_) others |= wheel[slot];
  if (others == 0) usedSlots_[slot / kWordBits] &= ~bitOf(slot);
}

// Gives a slot to those whose edge has come near, and finds the first of the rest.
void Agenda::sortDistant() {
  firstDistant_ = kNever;
  unsigned first = 0;
  for (Wheel& wheel : wheels_) {
    for (std::uint64_t rest = std::exchange(wheel[kDistant], 0); rest != 0; rest &= rest - 1) {
      const unsigned unit = first + std::countr_zero(rest);
      enter(unit, units_[unit]->scheduled_);
    }
    first += kWordBits;
  }
}

Cycle Agenda::nextEdge() const {
  for (Cycle cycle = origin_; cycle - origin_ < kSlots; cycle += kWordBits - cycle % kWordBits) {
    const std::uint64_t used = usedSlots_[cycle % kSlots / kWordBits] >> cycle % kWordBits;
    if (used != 0) return cycle + std::countr_zero(used);
  }
  return firstDistant_;
}

}  // namespace warploom
