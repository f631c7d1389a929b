#include "platform/board/bus.hpp"

#include <algorithm>

namespace warploom::board {

Bus::Bus(const sc_core::sc_module_name& name) : sc_module(name) {
  for (const auto& [socket, initiator] : {std::pair{&cpu, kCpu}, std::pair{&dma, kDma}}) {
    socket->register_b_transport(this, &Bus::transport, initiator);
    socket->register_transport_dbg(this, &Bus::debug, initiator);
    socket->register_get_direct_mem_ptr(this, &Bus::grantDmi, initiator);
  }
  dma.register_nb_transport_fw(this, &Bus::transportAtOnce, kDma);
  targets_.register_invalidate_direct_mem_ptr(this, &Bus::invalidateDmi);
}

void Bus::map(AddressRange range, Kind kind, tlm::tlm_target_socket<>& target) {
  routes_.push_back({range, kind, static_cast<int>(routes_.size())});
  targets_.bind(target);
}

void Bus::transport(int initiator, tlm::tlm_generic_payload& access, sc_core::sc_time& delay) {
  const std::uint64_t address = access.get_address();
  const Route* route = find(initiator, address, access.get_data_length());
  if (route == nullptr) {
    access.set_response_status(tlm::TLM_ADDRESS_ERROR_RESPONSE);
    return;
  }
  access.set_address(address - route->range.base);
  targets_[route->target]->b_transport(access, delay);
  access.set_address(address);
}

// Spares the socket's conversion, and its threads.
tlm::tlm_sync_enum Bus::transportAtOnce(int initiator, tlm::tlm_generic_payload& access,
                                        tlm::tlm_phase& phase, sc_core::sc_time& delay) {
  if (phase != tlm::BEGIN_REQ) return tlm::TLM_ACCEPTED;
  transport(initiator, access, delay);
  return tlm::TLM_COMPLETED;
}

// Stops at the end of the range.
unsigned Bus::debug(int initiator, tlm::tlm_generic_payload& access) {
  const std::uint64_t address = access.get_address();
  const unsigned bytes = access.get_data_length();
  const Route* route = find(initiator, address, 1);
  if (route == nullptr) return 0;
  access.set_address(address - route->range.base);
  access.set_data_length(std::min<std::uint64_t>(bytes, route->range.last() - address + 1));
  const unsigned done = targets_[route->target]->transport_dbg(access);
  access.set_address(address);
  access.set_data_length(bytes);
  return done;
}

bool Bus::grantDmi(int initiator, tlm::tlm_generic_payload& access, tlm::tlm_dmi& dmi) {
  const std::uint64_t address = access.get_address();
  const Route* route = find(initiator, address, 1);
  if (route == nullptr) {
    dmi.set_start_address(address);
    dmi.set_end_address(address);
    return false;
  }
  const auto [base, bytes] = route->range;
  access.set_address(address - base);
  const bool granted = targets_[route->target]->get_direct_mem_ptr(access, dmi);
  access.set_address(address);
  dmi.set_start_address(base + dmi.get_start_address());
  dmi.set_end_address(base + std::min<std::uint64_t>(dmi.get_end_address(), bytes - 1));
  return granted;
}

void Bus::invalidateDmi(int target, sc_dt::uint64 first, sc_dt::uint64 last) {
  const auto [base, bytes] = routes_[target].range;
  if (first >= bytes) return;
  last = std::min<std::uint64_t>(last, bytes - 1);
  cpu->invalidate_direct_mem_ptr(base + first, base + last);
  dma->invalidate_direct_mem_ptr(base + first, base + last);
}

const Bus::Route* Bus::find(int initiator, std::uint64_t address, std::uint64_t bytes) const {
  const auto found = std::ranges::find_if(routes_, [&](const Route& route) {
    return route.range.holds(address, bytes) && (initiator == kCpu || route.kind == Kind::Memory);
  });
  return found == routes_.end() ? nullptr : &*found;
}

}  // namespace warploom::board
