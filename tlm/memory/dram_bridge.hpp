#pragma once

#include <boost/circular_buffer.hpp>
#include <tlm>

#include "tlm/base/chip.hpp"
#include "tlm/base/counters.hpp"
#include "tlm/base/payload_pool.hpp"
#include "tlm/base/target_port.hpp"
#include "tlm/memory/dram_burst.hpp"

namespace warploom {

// Stands in the place of a DRAM controller, and leads to someone else's. It asks little of that
// target, since models of DRAM often keep only part of the base protocol: each access is one whole,
// aligned burst, and each response is ended by END_RESP, never by TLM_COMPLETED.
class DramBridge : public Clocked, private tlm::tlm_bw_transport_if<> {
 public:
  TargetPort<tlm::tlm_base_protocol_types> socket;
  tlm::tlm_initiator_socket<> dram;

  DramBridge(const sc_core::sc_module_name& name, const Chip& chip);

  [[nodiscard]] const Counters& counters() const { return counters_; }

 private:
  struct Access {
    tlm::tlm_generic_payload* payload = nullptr;
    unsigned unfinished = 0;  // its entries in unsent_, and its bursts under way
  };
  struct Unsent {
    Access* access;
    Stretch stretch;
  };
  struct Burst : DramBurst {
    Access* access = nullptr;
  };

  Cycle tick(Cycle now) override;
  void admit(tlm::tlm_generic_payload& payload);
  void sendNext();
  void takeAnswer(Burst& burst);
  void finishOne(Access& access);
  void closeRequest(const sc_core::sc_time& delay);
  tlm::tlm_sync_enum nb_transport_bw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay) override;
  void invalidate_direct_mem_ptr(sc_dt::uint64 /*first*/, sc_dt::uint64 /*last*/) override {}

  void transportBlocking(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay);
  Burst& cutBurst(Stretch& stretch);
  bool mustRepeat(const Burst& burst);

  unsigned burstBytes_;
  bool takesByteEnables_ = true;  // until it refuses them
  Pool<Access> accesses_;
  PayloadPool<Burst> bursts_;
  boost::circular_buffer<Unsent> unsent_;
  Inbox<tlm::tlm_generic_payload> answers_;
  boost::circular_buffer<tlm::tlm_generic_payload*> finished_;
  const tlm::tlm_generic_payload* open_ = nullptr;
  Cycle nextSendAt_ = 0;
  Counters counters_;
};

}  // namespace warploom
