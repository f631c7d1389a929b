// The signals of an Inbox, which every hop and every clock crossing is: `sent`, `landed` and
// `taken` hold the number of the latest payload to have done so, and `depth` counts those in
// between.
#pragma once

#include <deque>
#include <memory>
#include <string>
#include <tlm>

#include "tlm/base/inbox.hpp"
#include "tlm/base/memory_protocol.hpp"
#include "tlm/base/work_protocol.hpp"
#include "traces/watchers/scene.hpp"

namespace warploom {

class QueueSignals {
 public:
  QueueSignals(Dump& dump, const std::string& scope);

  [[nodiscard]] bool exist() const { return sent_ || landed_ || taken_ || depth_; }
  void enter(std::uint32_t id, const sc_core::sc_time& sentAt, const sc_core::sc_time& landsAt);
  void leave();

 private:
  struct Entry {
    std::uint32_t id;
    sc_core::sc_time sentAt;
  };

  Dump& dump_;
  Signal sent_, landed_, taken_, depth_;
  std::deque<Entry> entries_;
};

template <class Payload, class IdOf>
void watchQueue(Dump& dump, const std::string& scope, const Inbox<Payload>& inbox, IdOf idOf) {
  const auto signals = std::make_shared<QueueSignals>(dump, scope);
  if (!signals->exist()) return;
  inbox.entered.attach([signals, idOf, &clock = inbox.clock()](const auto& entry) mutable {
    signals->enter(idOf(*entry.payload), entry.sentAt, clock.edge(entry.landsAt));
  });
  inbox.left.attach([signals](const auto&) { signals->leave(); });
}

// Every inbox of memory transactions must be watched, since their numbering counts the hops.
void watchRequests(Scene& scene, const std::string& scope, const Inbox<MemoryRequest>& inbox);
void watchResponses(Scene& scene, const std::string& scope, const Inbox<MemoryRequest>& inbox);
void watchDramAccesses(Scene& scene, const std::string& scope,
                       const Inbox<tlm::tlm_generic_payload>& inbox);
// Work items are numbered from 1 in each inbox.
template <class Item>
void watchWork(Scene& scene, const std::string& scope, const Inbox<Item>& inbox) {
  watchQueue(scene.dump, scope, inbox, [count = 0U](const Item&) mutable { return ++count; });
}

// What the latest transaction to pass some point was.
class TransactionSignals {
 public:
  TransactionSignals(Scene& scene, const std::string& scope, unsigned addressBits);

  void show(const MemoryRequest& request) const;

 private:
  Scene& scene_;
  Signal id_, kind_, address_, bytes_;
};

}  // namespace warploom
