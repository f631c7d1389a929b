#pragma once

#include <optional>
#include <tlm>
#include <vector>

#include "tlm/base/chip.hpp"
#include "tlm/base/clocked.hpp"
#include "tlm/base/ring.hpp"
#include "tlm/base/target_port.hpp"
#include "tlm/memory/cpu_traffic.hpp"
#include "tlm/memory/dram_queue.hpp"
#include "tlm/memory/dram_store.hpp"

namespace warploom {

// One DRAM channel and its controller: a base-protocol target in the memory clock. It reorders
// freely, even at one address. Blocking and debug calls take no time and leave the banks alone.
class DramController : public Clocked {
 public:
  TargetPort<tlm::tlm_base_protocol_types> socket;
  // Every command but those of a refresh, with the access that it brings closer.
  Probe<DramCommand, tlm::tlm_generic_payload> issued;

  DramController(const sc_core::sc_module_name& name, const Chip& chip, VideoMemory& memory,
                 unsigned partition);

  [[nodiscard]] Counters counters() const;
  Probe<DramCommand>& commands() { return channel_.commands; }
  // From the next edge on, if host.dram_gb_per_s asks for any.
  void runCpuTraffic(bool runs);

 private:
  struct Response {
    tlm::tlm_generic_payload* payload;
    Cycle dueAt;
  };

  Cycle tick(Cycle now) override;
  [[nodiscard]] bool hasRoom() const { return waiting_ + responses_.size() < capacity_; }
  bool admit(Cycle now);
  void admitFromPartition(Cycle now);
  void enqueue(tlm::tlm_generic_payload& payload, std::uint64_t address, unsigned bytes,
               bool isWrite, Cycle now);
  void plan(Cycle from);
  void issue();
  void respond(Cycle now);

  unsigned capacity_;
  DramStore store_;
  DramChannel channel_;
  DramQueue queue_;
  std::vector<tlm::tlm_generic_payload*> payloads_;  // for each slot of the queue
  DramQueue::Choice next_;
  unsigned waiting_ = 0;  // bursts
  Ring<Response> responses_;
  bool responseWasHeld_ = false;
  std::optional<CpuTraffic> cpu_;
  tlm::tlm_generic_payload cpuAccess_;  // stands for all of them, as they carry no data
  bool cpuGoesFirst_ = false;
  Counters kinds_;
};

}  // namespace warploom
