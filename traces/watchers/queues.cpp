#include "traces/watchers/queues.hpp"

#include <deque>
#include <memory>

namespace warploom {
namespace {

using sc_core::sc_time;

class QueueSignals {
 public:
  QueueSignals(Dump& dump, const std::string& scope)
      : dump_(dump),
        sent_(dump.bits(scope + ".sent", TransactionIds::kBits)),
        landed_(dump.bits(scope + ".landed", TransactionIds::kBits)),
        taken_(dump.bits(scope + ".taken", TransactionIds::kBits)),
        depth_(dump.bits(scope + ".depth", 16)) {}

  [[nodiscard]] bool exist() const { return sent_ || landed_ || taken_ || depth_; }

  void enter(std::uint32_t id, const sc_time& sentAt, const sc_time& landsAt) {
    dump_.set(sent_, id, sentAt);
    dump_.set(landed_, id, landsAt);
    entries_.push_back({id, sentAt});
    dump_.set(depth_, entries_.size(), sentAt);
  }

  void leave() {
    dump_.set(taken_, entries_.front().id);
    entries_.pop_front();
    // Senders annotate delays, so the depths that were set for later are now one too many.
    std::size_t present = entries_.size();
    while (present > 0 && entries_[present - 1].sentAt > sc_core::sc_time_stamp()) --present;
    dump_.set(depth_, present);
    for (; present < entries_.size(); ++present) {
      dump_.set(depth_, present + 1, entries_[present].sentAt);
    }
  }

 private:
  struct Entry {
    std::uint32_t id;
    sc_time sentAt;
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

template <class Payload>
void watchTransactions(Scene& scene, const std::string& scope, const Inbox<Payload>& inbox) {
  watchQueue(scene.dump, scope, inbox,
             [&scene](const Payload& payload) { return scene.ids.of(payload); });
}

}  // namespace

void watchRequests(Scene& scene, const std::string& scope, const Inbox<MemoryRequest>& inbox) {
  inbox.entered.attach([&scene](const auto& entry) { scene.ids.wentOneHop(*entry.payload); });
  watchTransactions(scene, scope, inbox);
}

void watchResponses(Scene& scene, const std::string& scope, const Inbox<MemoryRequest>& inbox) {
  watchTransactions(scene, scope, inbox);
  inbox.left.attach([&scene](const auto& entry) { scene.ids.returnedOneHop(*entry.payload); });
}

void watchDramAccesses(Scene& scene, const std::string& scope,
                       const Inbox<tlm::tlm_generic_payload>& inbox) {
  watchTransactions(scene, scope, inbox);
}

void watchWork(Scene& scene, const std::string& scope, const Inbox<WorkItem>& inbox) {
  watchQueue(scene.dump, scope, inbox, [count = 0U](const WorkItem&) mutable { return ++count; });
}

TransactionSignals::TransactionSignals(Scene& scene, const std::string& scope, unsigned addressBits)
    : scene_(scene),
      id_(scene.dump.bits(scope + ".id", TransactionIds::kBits)),
      kind_(scene.dump.enumeration(scope + ".kind", {"none", "read", "write", "atomic"})),
      address_(scene.dump.bits(scope + ".address", addressBits)),
      bytes_(scene.dump.bits(scope + ".bytes", 8)) {}

void TransactionSignals::show(const MemoryRequest& request) const {
  Dump& dump = scene_.dump;
  dump.set(id_, scene_.ids.of(request));
  dump.set(kind_, 1 + static_cast<unsigned>(request.kind));
  dump.set(address_, request.address);
  dump.set(bytes_, request.bytes);
}

}  // namespace warploom
