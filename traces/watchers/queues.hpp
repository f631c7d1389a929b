// The signals of an Inbox, which every hop and every clock crossing is: `sent`, `landed` and
// `taken` hold the number of the latest payload to have done so, and `depth` counts those in
// between.
#pragma once

#include <string>
#include <tlm>

#include "tlm/base/inbox.hpp"
#include "tlm/base/memory_protocol.hpp"
#include "tlm/base/work_protocol.hpp"
#include "traces/watchers/scene.hpp"

namespace warploom {

// Every inbox of memory transactions must be watched, since their numbering counts the hops.
void watchRequests(Scene& scene, const std::string& scope, const Inbox<MemoryRequest>& inbox);
void watchResponses(Scene& scene, const std::string& scope, const Inbox<MemoryRequest>& inbox);
void watchDramAccesses(Scene& scene, const std::string& scope,
                       const Inbox<tlm::tlm_generic_payload>& inbox);
// Work items are numbered from 1 in each inbox.
void watchWork(Scene& scene, const std::string& scope, const Inbox<WorkItem>& inbox);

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
