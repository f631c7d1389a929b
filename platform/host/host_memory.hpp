#pragma once

#include <tlm_utils/simple_target_socket.h>

#include <cstdint>
#include <systemc>
#include <tlm>
#include <vector>

namespace warploom {

// This process's memory as a DMA target. A bus address is a pointer, and only those in a mapped
// range can be reached.
class HostMemory : public sc_core::sc_module {
 public:
  struct Range {
    std::uint64_t address;
    std::uint64_t bytes;
    bool writable;

    bool operator==(const Range&) const = default;
  };

  tlm_utils::simple_target_socket<HostMemory> socket;

  explicit HostMemory(const sc_core::sc_module_name& name);

  void map(const Range& range);
  void unmap(const Range& range);

 private:
  // Completes at once, which spares the socket's conversion and its threads.
  tlm::tlm_sync_enum transportAtOnce(tlm::tlm_generic_payload& access, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay);
  void transport(tlm::tlm_generic_payload& access, sc_core::sc_time& delay);
  bool grantDmi(tlm::tlm_generic_payload& access, tlm::tlm_dmi& dmi);
  [[nodiscard]] const Range* find(std::uint64_t address, std::uint64_t bytes, bool isWrite) const;

  std::vector<Range> ranges_;
};

}  // namespace warploom
