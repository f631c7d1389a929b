#pragma once

#include <cstdint>
#include <optional>
#include <systemc>

namespace warploom {

// How the front end steers address translation. No call takes time. The first two hold for every
// request sent after them, and revoke DMI.
class MmuControl : public virtual sc_core::sc_interface {
 public:
  // The root's address in video memory. Until the first call, nothing is mapped. Also invalidates.
  virtual void setPageTableRoot(std::uint64_t address) = 0;
  virtual void invalidateTlbs() = 0;

  // For explaining a driver's mistake: notes the translations in the TLBs that the tables no longer
  // give, and returns, once, the first address that one of those has translated since.
  virtual void auditTlbs() = 0;
  virtual std::optional<std::uint64_t> takeStaleUse() = 0;
};

}  // namespace warploom
