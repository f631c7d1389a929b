#pragma once

#include <systemc>
#include <tlm>
#include <vector>

#include "tlm/base/chip.hpp"
#include "tlm/base/counters.hpp"
#include "tlm/base/initiator_port.hpp"
#include "tlm/base/payload_pool.hpp"
#include "tlm/base/ring.hpp"
#include "tlm/base/target_port.hpp"
#include "tlm/base/turnstile.hpp"
#include "tlm/frontend/dma_transfer.hpp"
#include "tlm/frontend/link_direction.hpp"

namespace warploom {

// The link to the host, with the DMA that runs over it. Requests reach the host in the order in
// which they were taken, and one waits there for any earlier one that it could disturb.
class HostLink : public Clocked {
 public:
  sc_core::sc_vector<TargetPort<MemoryProtocol>> clients;  // in the core clock, with bus addresses
  InitiatorPort<tlm::tlm_base_protocol_types> dma;
  Probe<MemoryRequest> reachedHost;  // in timed mode

  HostLink(const sc_core::sc_module_name& name, const Chip& chip, unsigned clientCount);

  // For the host's own accesses: the calling thread waits while a message crosses.
  void crossToDevice(unsigned dataBytes) { cross(toDevice_, 0, dataBytes); }
  void crossToHost(unsigned dataBytes) {
    cross(toHost_, chip_.config.clock.synchroniserCycles, dataBytes);
  }
  [[nodiscard]] sc_core::sc_time latency() const { return clock().edge(toHost_.latency()); }

  // The data of DMA, in timed mode.
  [[nodiscard]] const Counters& counters() const { return counters_; }

 private:
  // Requests under way at once, as many as PCIe's extended tags can tell apart.
  static constexpr unsigned kTags = 256;

  struct Flight {
    Cycle arrivesAt;
    MemoryRequest* request;
    unsigned client;
  };
  struct Access : DmaTransfer {
    unsigned client = 0;
  };
  using Wire = Ring<Flight>;

  void cross(LinkDirection& direction, unsigned synchroniser, unsigned dataBytes);

  Cycle tick(Cycle now) override;
  Cycle takeRequests(Cycle now);
  Cycle sendToHost(Cycle now);
  void takeResponses(Cycle now);
  Cycle answerClients(Cycle now);
  [[nodiscard]] bool mustWait(const MemoryRequest& request) const;

  void performBlocking(MemoryRequest& request, sc_core::sc_time& delay);
  bool grantDmi(MemoryRequest& request, tlm::tlm_dmi& dmi);
  unsigned performDebug(MemoryRequest& request);

  const Chip& chip_;
  LinkDirection toHost_;
  LinkDirection toDevice_;
  unsigned tagsInUse_ = 0;
  Wire outbound_;
  std::vector<Access*> atHost_;
  Ring<Access*> writeBacks_;   // atomics whose read has come back
  std::vector<Wire> inbound_;  // for each client
  PayloadPool<Access> accesses_;
  Turnstile blockingCalls_{"turn"};
  Counters counters_;
};

}  // namespace warploom
