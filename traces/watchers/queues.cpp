#include "traces/watchers/queues.hpp"

namespace warploom {

using sc_core::sc_time;

QueueSignals::QueueSignals(Dump& dump, const std::string& scope)
    : dump_(dump),
      sent_(dump.bits(scope + ".sent", TransactionIds::kBits)),
      landed_(dump.bits(scope + ".landed", TransactionIds::kBits)),
      taken_(dump.bits(scope + ".taken", TransactionIds::kBits)),
      depth_(dump.bits(scope + ".depth", 16)) {}

void QueueSignals::enter(std::uint32_t id, const sc_time& sentAt, const sc_time& landsAt) {
  dump_.set(sent_, id, sentAt);
  dump_.set(landed_, id, landsAt);
  entries_.push_back({id, sentAt});
  dump_.set(depth_, entries_.size(), sentAt);
}

void QueueSignals::leave() {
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

namespace {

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
