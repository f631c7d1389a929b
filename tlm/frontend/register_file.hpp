#pragma once

#include <array>
#include <cstdint>
#include <systemc>
#include <tlm>

#include "firmware/include/warploom/registers.h"
#include "tlm/config/config.hpp"

namespace warploom {

// The registers of registers.h. As with a signal, a change shows in the next delta cycle, so the
// order of processes within an instant does not matter.
class RegisterFile : public sc_core::sc_prim_channel {
 public:
  RegisterFile(const char* name, const Config& config);

  // The device's side.
  std::uint32_t operator[](WlRegister name) const { return cell(name).value; }
  [[nodiscard]] std::uint64_t wide(WlRegister low, WlRegister high) const;
  void set(WlRegister name, std::uint32_t value);
  // Wins over the host clearing the same bits at the same time.
  void raise(WlRegister name, std::uint32_t bits);
  [[nodiscard]] const sc_core::sc_event& changed() const { return changed_; }

  // The host's side: why an access is refused, or TLM_OK_RESPONSE; and one that is not.
  [[nodiscard]] tlm::tlm_response_status check(const tlm::tlm_generic_payload& access) const;
  void perform(tlm::tlm_generic_payload& access);

 private:
  struct Cell {
    bool exists = false;
    WlAccess access = WL_ACCESS_RO;
    std::uint32_t value = 0;
    std::uint32_t next = 0;
    std::uint32_t raised = 0;
  };
  static constexpr unsigned kBytes = sizeof(std::uint32_t);

  Cell& cell(std::uint64_t offset) { return cells_[offset / kBytes]; }
  [[nodiscard]] const Cell& cell(std::uint64_t offset) const { return cells_[offset / kBytes]; }
  void declare(WlRegister name, WlAccess access, std::uint32_t reset);
  void update() override;

  std::array<Cell, 256> cells_{};
  sc_core::sc_event changed_;
};

}  // namespace warploom
