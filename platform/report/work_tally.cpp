#include "platform/report/work_tally.hpp"

#include <utility>

#include "tlm/gpu.hpp"
#include "tlm/spa/sm.hpp"
#include "traces/find_units.hpp"

namespace warploom::report {

WorkTally::WorkTally(Gpu& gpu, std::uint64_t alone, Accounts accountOf)
    : accountOf_(std::move(accountOf)) {
  for (Sm* sm : findAll<Sm>(gpu)) sms_.push_back({sm, alone, sm->instructionCounters()});
  for (Watched& watched : sms_) {
    watched.sm->admitted.attach(
        [this](const isa::Block& block) { ++accountOf_(block.launch->serial)[Counter::Blocks]; },
        this);
    watched.sm->watchInstructions(this,
                                  [this, &watched](const isa::Warp& warp, const isa::Decoded&) {
                                    if (warp.block->launch->serial == watched.worker) return;
                                    settle(watched);
                                    watched.worker = warp.block->launch->serial;
                                  });
  }
}

void WorkTally::settle() {
  for (Watched& watched : sms_) settle(watched);
}

void WorkTally::stop() {
  for (const Watched& watched : sms_) {
    watched.sm->admitted.detach(this);
    watched.sm->stopWatching(this);
  }
}

void WorkTally::settle(Watched& watched) {
  const Counters now = watched.sm->instructionCounters();
  if (now != watched.counted)
    accountOf_(watched.worker) += now - std::exchange(watched.counted, now);
}

}  // namespace warploom::report
