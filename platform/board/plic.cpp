#include "platform/board/plic.hpp"

namespace warploom::board {
namespace {

enum Offset : unsigned {
  kPriorities = 0,
  kPending = 0x1000,
  kEnables = 0x2000,
  kThreshold = 0x20'0000,
  kClaim = 0x20'0004,
};

constexpr std::uint64_t kPriorityBits = 7;

}  // namespace

// There is no source 0, so nothing of it can be written.
Plic::Plic(const sc_core::sc_module_name& name) : Peripheral(name) {
  for (unsigned source = 0; source < kSources; ++source) {
    declare(kPriorities + 4 * source,
            plain(4, priorities_[source], source == 0 ? 0 : kPriorityBits));
  }
  for (unsigned word = 0; word < enabled_.words.size(); ++word) {
    declare(kPending + 4 * word, {.read = [this, word] { return pending_.words[word]; }});
    declare(kEnables + 4 * word, plain(4, enabled_.words[word], word == 0 ? ~1U : ~0U));
  }
  declare(kThreshold, plain(4, threshold_, kPriorityBits));
  declare(kClaim, {.read = [this] { return mostUrgent(); },
                   .write = [this](std::uint64_t source) { complete(source); },
                   .afterRead = [this] { claim(); }});
  SC_METHOD(update);
  sensitive << levels_;
}

void Plic::connect(unsigned source, sc_core::sc_signal_in_if<bool>& level) {
  levels_.bind(level);
  sourceOfLevel_.push_back(source);
}

// A request stays pending until it is claimed, even if its level falls first.
void Plic::update() {
  for (int i = 0; i < levels_.size(); ++i) {
    if (levels_[i]->read() && !claimed_[sourceOfLevel_[i]]) pending_.set(sourceOfLevel_[i]);
  }
  interrupt.set(priorities_[mostUrgent()] > threshold_);
}

// Among equals, the lowest number; 0 if there is none.
unsigned Plic::mostUrgent() const {
  unsigned best = 0;
  for (unsigned source = 1; source < kSources; ++source) {
    if (pending_[source] && enabled_[source] && priorities_[source] > priorities_[best]) {
      best = source;
    }
  }
  return best;
}

void Plic::claim() {
  const unsigned source = mostUrgent();
  pending_.clear(source);
  claimed_.set(source);
}

void Plic::complete(std::uint64_t source) {
  if (source >= kSources || !enabled_[source]) return;
  claimed_.clear(source);
  completed(source);
}

}  // namespace warploom::board
