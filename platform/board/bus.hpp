#pragma once

#include <tlm_utils/multi_passthrough_initiator_socket.h>
#include <tlm_utils/simple_target_socket.h>

#include <systemc>
#include <tlm>
#include <vector>

#include "platform/board/memory_map.hpp"

namespace warploom::board {

// Routes by address, and takes no time. A target sees offsets into its range. An access that no one
// range holds gets an address error. Both sockets serve blocking and non-blocking callers.
class Bus : public sc_core::sc_module {
 public:
  // DMA reaches only memory, whose b_transport must never wait.
  enum class Kind { Memory, Device };

  tlm_utils::simple_target_socket_tagged<Bus> cpu{"cpu"};
  tlm_utils::simple_target_socket_tagged<Bus> dma{"dma"};

  explicit Bus(const sc_core::sc_module_name& name);

  void map(AddressRange range, Kind kind, tlm::tlm_target_socket<>& target);

 private:
  enum Initiator : int { kCpu, kDma };

  struct Route {
    AddressRange range;
    Kind kind;
    int target;
  };

  void transport(int initiator, tlm::tlm_generic_payload& access, sc_core::sc_time& delay);
  tlm::tlm_sync_enum transportAtOnce(int initiator, tlm::tlm_generic_payload& access,
                                     tlm::tlm_phase& phase, sc_core::sc_time& delay);
  unsigned debug(int initiator, tlm::tlm_generic_payload& access);
  bool grantDmi(int initiator, tlm::tlm_generic_payload& access, tlm::tlm_dmi& dmi);
  void invalidateDmi(int target, sc_dt::uint64 first, sc_dt::uint64 last);
  [[nodiscard]] const Route* find(int initiator, std::uint64_t address, std::uint64_t bytes) const;

  tlm_utils::multi_passthrough_initiator_socket<Bus> targets_{"targets"};
  std::vector<Route> routes_;
};

}  // namespace warploom::board
