#pragma once

#include <memory>
#include <span>
#include <systemc>
#include <vector>

#include "tlm/base/cache_control.hpp"
#include "tlm/base/chip.hpp"
#include "tlm/base/counters.hpp"
#include "tlm/base/memory_protocol.hpp"
#include "tlm/base/mmu_control.hpp"

namespace warploom {

// Everything between the GPU's clients and its DRAM: MMU, crossbar, partitions and controllers.
//
// Every socket takes blocking and debug calls in both modes, and grants DMI in fast mode. Responses
// leave on edges of the core clock; a client in another domain adds its own synchroniser.
class MemorySystem : public sc_core::sc_module, public CacheControl {
 public:
  sc_core::sc_vector<MemoryTargetSocket> shaderPorts;  // for senders in the shader clock
  sc_core::sc_vector<MemoryTargetSocket> corePorts;    // for senders in the core clock
  MemoryInitiatorSocket host;  // physical requests for host memory leave here, in the core clock
  sc_core::sc_export<MmuControl> mmuControl;
  sc_core::sc_vector<tlm::tlm_initiator_socket<>> drams;  // one for each of `externalDrams`

  MemorySystem(const sc_core::sc_module_name& name, const Chip& chip, unsigned shaderClients,
               unsigned coreClients, std::span<const unsigned> externalDrams = {});
  ~MemorySystem() override;

  // Call when the mode changes.
  void revokeDmi();
  // Writes them back too. Call it before fast mode, while every request has been answered.
  void emptyL2s();
  // Whether host.dram_gb_per_s competes for the DRAM.
  void runCpuTraffic(bool runs);
  void invalidateData() override;

  [[nodiscard]] Counters counters() const;  // the partitions' included
  [[nodiscard]] std::vector<Counters> partitionCounters() const;

 private:
  struct Units;
  std::unique_ptr<Units> units_;
};

}  // namespace warploom
