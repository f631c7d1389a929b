#include "platform/host/host_memory.hpp"

#include <iterator>

#include "firmware/include/warploom/page_table.h"
#include "platform/simulation/memory_access.hpp"

namespace warploom {

HostMemory::HostMemory(const sc_core::sc_module_name& name) : sc_module(name), socket("socket") {
  socket.register_nb_transport_fw(this, &HostMemory::transportAtOnce);
  socket.register_b_transport(this, &HostMemory::transport);
  socket.register_get_direct_mem_ptr(this, &HostMemory::grantDmi);
}

// Addresses are never used twice, and a range never touches the next.
std::uint64_t HostMemory::map(const void* memory, std::uint64_t bytes, bool writable) {
  const std::uint64_t address = (lastAddress_ / WL_LARGE_PAGE_BYTES + 1) * WL_LARGE_PAGE_BYTES;
  lastAddress_ = address + bytes;
  auto* start = static_cast<unsigned char*>(const_cast<void*>(memory));
  ranges_[address] = {address, bytes, start, writable};
  return address;
}

void HostMemory::unmap(std::uint64_t address) {
  if (const auto entry = ranges_.extract(address)) {
    socket->invalidate_direct_mem_ptr(address, address + entry.mapped().bytes - 1);
  }
}

tlm::tlm_sync_enum HostMemory::transportAtOnce(tlm::tlm_generic_payload& access,
                                               tlm::tlm_phase& /*phase*/, sc_core::sc_time& delay) {
  transport(access, delay);
  return tlm::TLM_COMPLETED;
}

void HostMemory::transport(tlm::tlm_generic_payload& access, sc_core::sc_time& /*delay*/) {
  const Range* range = find(access.get_address(), access.get_data_length(), access.is_write());
  performOnMemory(access,
                  range ? range->memory + (access.get_address() - range->address) : nullptr);
}

bool HostMemory::grantDmi(tlm::tlm_generic_payload& access, tlm::tlm_dmi& dmi) {
  const Range* range = find(access.get_address(), 1, access.is_write());
  if (range == nullptr) {
    dmi.set_start_address(access.get_address());
    dmi.set_end_address(access.get_address());
    return false;
  }
  dmi.set_dmi_ptr(range->memory);
  dmi.set_start_address(range->address);
  dmi.set_end_address(range->address + range->bytes - 1);
  dmi.set_granted_access(range->writable ? tlm::tlm_dmi::DMI_ACCESS_READ_WRITE
                                         : tlm::tlm_dmi::DMI_ACCESS_READ);
  return true;
}

const HostMemory::Range* HostMemory::find(std::uint64_t address, std::uint64_t bytes,
                                          bool isWrite) const {
  const auto above = ranges_.upper_bound(address);
  if (above == ranges_.begin()) return nullptr;
  const Range& range = std::prev(above)->second;
  const bool inside = bytes <= range.bytes && address - range.address <= range.bytes - bytes;
  return inside && (range.writable || !isWrite) ? &range : nullptr;
}

}  // namespace warploom
