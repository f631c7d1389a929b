#pragma once

#include <tlm>

#include "tlm/base/memory_protocol.hpp"
#include "tlm/memory/stale_pages.hpp"
#include "tlm/memory/tlb.hpp"

namespace warploom {

// The MMU as blocking, debug and DMI calls see it. It has a TLB of its own, so that those calls
// disturb no timed result. Each takes the socket that leads on to memory.
class UntimedMmu {
 public:
  UntimedMmu(std::uint64_t videoBytes, StalePages& stale);

  // Also empties the TLB.
  void setRoot(std::uint64_t root);
  [[nodiscard]] std::uint64_t root() const { return root_; }

  void transport(MemoryInitiatorSocket& memory, MemoryRequest& request, sc_core::sc_time& delay);
  unsigned debug(MemoryInitiatorSocket& memory, MemoryRequest& request) const;
  // Leaves the request as it was.
  bool grantDmi(MemoryInitiatorSocket& memory, MemoryRequest& request, tlm::tlm_dmi& dmi);

  [[nodiscard]] const Tlb& tlb() const { return tlb_; }
  // Notes the pages of any TLB that the tables no longer give.
  void audit(MemoryInitiatorSocket& memory, const Tlb& audited);

 private:
  // Tables are read by debug transport. Where a DRAM has none, a caller that may wait gives its
  // `delay`, and they are read by blocking transport; for others, the walk is left unfinished.
  [[nodiscard]] PageWalk walk(MemoryInitiatorSocket& memory, std::uint64_t address,
                              sc_core::sc_time* delay = nullptr) const;
  const Page* lookUp(MemoryInitiatorSocket& memory, std::uint64_t address,
                     sc_core::sc_time* delay = nullptr);

  std::uint64_t videoBytes_;
  std::uint64_t root_ = PageWalk::kNoRoot;
  std::uint64_t invalidations_ = 0;
  Tlb tlb_;
  StalePages& stale_;
};

}  // namespace warploom
