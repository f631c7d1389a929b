#pragma once

#include <tlm_utils/simple_target_socket.h>

#include <cstdint>
#include <span>
#include <systemc>
#include <tlm>

namespace warploom::board {

// Memory that answers at once, and grants DMI to all of itself. It starts as zeros, and the host
// backs a page when it is first touched.
class Ram : public sc_core::sc_module {
 public:
  tlm_utils::simple_target_socket<Ram> socket{"socket"};

  Ram(const sc_core::sc_module_name& name, std::uint64_t bytes);
  ~Ram() override;

  [[nodiscard]] std::span<unsigned char> contents() const { return contents_; }

 private:
  void transport(tlm::tlm_generic_payload& access, sc_core::sc_time& delay);
  unsigned debug(tlm::tlm_generic_payload& access);
  bool grantDmi(tlm::tlm_generic_payload& access, tlm::tlm_dmi& dmi);
  [[nodiscard]] bool holds(const tlm::tlm_generic_payload& access) const;

  std::span<unsigned char> contents_;
};

}  // namespace warploom::board
