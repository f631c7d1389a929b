// An access with lanes in the shared memory of other blocks.
#include "tlm/spa/cluster_port.hpp"
#include "tlm/spa/executor.hpp"

namespace warploom {

// Its other lanes go where they always do, and the last answer counts.
Wait Executor::accessCluster(const Issue& issue) {
  const std::span<const isa::Access> parts = accesses_.all();
  isa::Access own = parts.front();
  own.mask &= ~accesses_.lanesAtPeers();
  if (own.mask != 0) serve(dispatcher_.shared, newOperation(issue), {&own, 1});

  WarpOperation& remote = newOperation(issue);
  state_.clusterPort->sendAccess(remote, parts.front(), accesses_.lanesAtPeers());
  if (parts.size() > 1) {
    WarpOperation& global = newOperation(issue);
    if (serve(dispatcher_.lsu, global, parts.subspan(1)).resultAt == kNever) {
      global.twin = &remote;
      remote.twin = &global;
    }
  }
  return {kNever, Counter::CyclesMemory};
}

}  // namespace warploom
