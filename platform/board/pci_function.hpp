#pragma once

#include <tlm_utils/simple_initiator_socket.h>
#include <tlm_utils/simple_target_socket.h>

#include <map>
#include <string>

#include "platform/board/config_space.hpp"
#include "platform/board/peripheral.hpp"
#include "tlm/base/probe.hpp"

namespace warploom::board {

// A PCI bus with one function on it, which stands between the board and the GPU.
class PciFunction : public sc_core::sc_module {
 public:
  // Towards the board.
  tlm_utils::simple_target_socket<PciFunction> ecam{"ecam"};
  tlm_utils::simple_target_socket<PciFunction> window{"window"};
  tlm_utils::simple_initiator_socket<PciFunction> upstream{"upstream"};
  Line inta{"inta"};

  // Towards the GPU.
  tlm_utils::simple_initiator_socket<PciFunction> registers{"registers"};
  tlm_utils::simple_target_socket<PciFunction> dma{"dma"};
  sc_core::sc_in<bool> interrupt{"interrupt"};
  Line reset{"reset"};

  // Each access to this function's configuration space, with its offset there.
  Probe<unsigned, tlm::tlm_generic_payload> configured;
  // Before each access through a BAR, with its address in the GPU's range.
  Probe<tlm::tlm_generic_payload> forwarding;

  explicit PciFunction(const sc_core::sc_module_name& name);

  // The interrupt controller was told that INTA has been served.
  void noteCompletion();

 private:
  SC_HAS_PROCESS(PciFunction);

  void accessEcam(tlm::tlm_generic_payload& access, sc_core::sc_time& delay);
  unsigned readEcam(tlm::tlm_generic_payload& access);
  void configure(unsigned offset, std::span<const unsigned char> data);
  void updateInterrupt();

  void accessWindow(tlm::tlm_generic_payload& access, sc_core::sc_time& delay);
  unsigned debugWindow(tlm::tlm_generic_payload& access);
  void answerUnclaimed(tlm::tlm_generic_payload& access);

  void transportDma(tlm::tlm_generic_payload& access, sc_core::sc_time& delay);
  tlm::tlm_sync_enum forwardDma(tlm::tlm_generic_payload& access, tlm::tlm_phase& phase,
                                sc_core::sc_time& delay);
  tlm::tlm_sync_enum answerDma(tlm::tlm_generic_payload& access, tlm::tlm_phase& phase,
                               sc_core::sc_time& delay);
  unsigned debugDma(tlm::tlm_generic_payload& access);
  bool grantDmi(tlm::tlm_generic_payload& access, tlm::tlm_dmi& dmi);
  void invalidateDmi(sc_dt::uint64 first, sc_dt::uint64 last);
  bool refuseDma(tlm::tlm_generic_payload& access);

  void warn(const std::string& name, std::string explanation);

  ConfigSpace space_;
  std::map<std::string, unsigned> warnings_;
  unsigned completions_ = 0;  // since the interrupt was low or a BAR was read
  bool toldOfDma_ = false;    // since the last access to a BAR
};

}  // namespace warploom::board
