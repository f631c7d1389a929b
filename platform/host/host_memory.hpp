#pragma once

#include <tlm_utils/simple_target_socket.h>

#include <cstdint>
#include <map>
#include <systemc>
#include <tlm>

namespace warploom {

// This process's memory as a DMA target, behind an IOMMU: only mapped ranges can be reached. Each
// starts at a round bus address, so that where the process keeps its data, which changes from run
// to run, has no effect on timing.
class HostMemory : public sc_core::sc_module {
 public:
  tlm_utils::simple_target_socket<HostMemory> socket;

  explicit HostMemory(const sc_core::sc_module_name& name);

  // Returns the bus address.
  std::uint64_t map(const void* memory, std::uint64_t bytes, bool writable);
  void unmap(std::uint64_t address);

 private:
  struct Range {
    std::uint64_t address;
    std::uint64_t bytes;
    unsigned char* memory;
    bool writable;
  };

  // Completes at once, which spares the socket's conversion and its threads.
  tlm::tlm_sync_enum transportAtOnce(tlm::tlm_generic_payload& access, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay);
  void transport(tlm::tlm_generic_payload& access, sc_core::sc_time& delay);
  bool grantDmi(tlm::tlm_generic_payload& access, tlm::tlm_dmi& dmi);
  [[nodiscard]] const Range* find(std::uint64_t address, std::uint64_t bytes, bool isWrite) const;

  std::map<std::uint64_t, Range> ranges_;  // by address
  std::uint64_t lastAddress_ = 0;
};

}  // namespace warploom
