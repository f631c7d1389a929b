#pragma once

#include <tlm>

#include "tlm/base/memory_protocol.hpp"
#include "tlm/memory/tlb.hpp"

namespace warploom {

// The MMU as blocking, debug and DMI calls see it. It has a TLB of its own, so that those calls
// disturb no timed result. Each takes the socket that leads on to memory.
class UntimedMmu {
 public:
  explicit UntimedMmu(std::uint64_t videoBytes);

  // Also empties the TLB.
  void setRoot(std::uint64_t root);
  [[nodiscard]] std::uint64_t root() const { return root_; }

  void transport(MemoryInitiatorSocket& memory, MemoryRequest& request, sc_core::sc_time& delay);
  unsigned debug(MemoryInitiatorSocket& memory, MemoryRequest& request) const;
  // Leaves the request as it was.
  bool grantDmi(MemoryInitiatorSocket& memory, MemoryRequest& request, tlm::tlm_dmi& dmi);

 private:
  [[nodiscard]] PageWalk walk(MemoryInitiatorSocket& memory, std::uint64_t address) const;
  const Page* lookUp(MemoryInitiatorSocket& memory, std::uint64_t address);

  std::uint64_t videoBytes_;
  std::uint64_t root_ = PageWalk::kNoRoot;
  Tlb tlb_;
};

}  // namespace warploom
