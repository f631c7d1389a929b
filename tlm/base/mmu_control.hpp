#pragma once

#include <cstdint>
#include <systemc>

namespace warploom {

// How the front end steers address translation. Neither call takes time; both hold for every
// request sent after them, and both revoke DMI.
class MmuControl : public virtual sc_core::sc_interface {
 public:
  // The root's address in video memory. Until the first call, nothing is mapped. Also invalidates.
  virtual void setPageTableRoot(std::uint64_t address) = 0;
  virtual void invalidateTlbs() = 0;
};

}  // namespace warploom
