#pragma once

#include <tlm_utils/simple_target_socket.h>

#include <systemc>
#include <tlm>

#include "tlm/frontend/access_checker.hpp"
#include "tlm/frontend/burst_port.hpp"
#include "tlm/frontend/host_link.hpp"
#include "tlm/frontend/register_file.hpp"

namespace warploom {

// What the host sees: the registers, the window onto video memory, DMA and the interrupt.
// Accesses are served one at a time. A write returns once it has taken effect, and a read once its
// data has crossed back.
class HostInterface : public sc_core::sc_module {
 public:
  tlm_utils::simple_target_socket<HostInterface> socket;
  sc_core::sc_out<bool> interrupt;
  HostLink link;
  BurstPort window;
  Probe<tlm::tlm_generic_payload> accessed;  // when an access has taken effect, or been refused
  Probe<bool> interruptDriven;
  Probe<> windowWritten;  // by any kind of call

  HostInterface(const sc_core::sc_module_name& name, const Chip& chip, RegisterFile& registers,
                Mistakes& mistakes, unsigned dmaClients);

 private:
  SC_HAS_PROCESS(HostInterface);

  void transport(tlm::tlm_generic_payload& access, sc_core::sc_time& delay);
  unsigned debug(tlm::tlm_generic_payload& access);
  unsigned accessInPlace(const tlm::tlm_generic_payload& access);
  [[nodiscard]] tlm::tlm_response_status check(const tlm::tlm_generic_payload& access) const;
  tlm::tlm_response_status perform(tlm::tlm_generic_payload& access);
  [[nodiscard]] Burst burstOf(const tlm::tlm_generic_payload& access) const;
  void waitCycles(unsigned cycles);

  void driveInterrupt();
  void setInterrupt(bool level);

  const Chip& chip_;
  RegisterFile& registers_;
  AccessChecker checker_;
  sc_core::sc_mutex turn_;
};

}  // namespace warploom
