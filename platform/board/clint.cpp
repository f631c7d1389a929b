#include "platform/board/clint.hpp"

namespace warploom::board {
namespace {

using sc_core::sc_time;
using sc_core::sc_time_stamp;

enum Offset : unsigned { kMsip = 0, kMtimecmp = 0x4000, kMtime = 0xbff8 };

}  // namespace

Clint::Clint(const sc_core::sc_module_name& name) : Peripheral(name) {
  declare(kMsip, plain(4, softwarePending_, 1));
  declare(kMtimecmp, plain(8, deadline_, ~std::uint64_t{0}));
  declare(kMtime,
          {.bytes = 8,
           .read = [this] { return countAt(sc_time_stamp()); },
           .write =
               [this](std::uint64_t count) { countAtStart_ += count - countAt(sc_time_stamp()); }});
  SC_METHOD(compare);
  sensitive << due_;
}

std::uint64_t Clint::countAt(const sc_time& time) const {
  return countAtStart_ + time.value() / tick_.value();
}

void Clint::afterAccess() {
  software.set(softwarePending_ != 0);
  compare();
}

// Software turns the timer off with a deadline that never comes, so one in the later half of
// SystemC's time, which is months away, gets no event.
void Clint::compare() {
  const std::uint64_t count = countAt(sc_time_stamp());
  timer.set(count >= deadline_);
  due_.cancel();
  const std::uint64_t horizon = sc_core::sc_max_time().value() / 2 / tick_.value();
  const std::uint64_t elapsed = count - countAtStart_;
  if (count >= deadline_ || elapsed > horizon || deadline_ - count > horizon - elapsed) return;
  due_.notify(sc_time::from_value((deadline_ - countAtStart_) * tick_.value()) - sc_time_stamp());
}

}  // namespace warploom::board
