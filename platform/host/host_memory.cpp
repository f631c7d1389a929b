#include "platform/host/host_memory.hpp"

#include <algorithm>
#include <cstring>

namespace warploom {
namespace {

unsigned char* pointerTo(std::uint64_t address) {
  return reinterpret_cast<unsigned char*>(address);
}

void copyEnabled(unsigned char* to, const unsigned char* from,
                 const tlm::tlm_generic_payload& access) {
  const unsigned char* enables = access.get_byte_enable_ptr();
  if (enables == nullptr) {
    std::memcpy(to, from, access.get_data_length());
    return;
  }
  for (unsigned i = 0; i < access.get_data_length(); ++i) {
    if (enables[i % access.get_byte_enable_length()] == TLM_BYTE_ENABLED) to[i] = from[i];
  }
}

}  // namespace

HostMemory::HostMemory(const sc_core::sc_module_name& name) : sc_module(name), socket("socket") {
  socket.register_nb_transport_fw(this, &HostMemory::transportAtOnce);
  socket.register_b_transport(this, &HostMemory::transport);
  socket.register_get_direct_mem_ptr(this, &HostMemory::grantDmi);
}

void HostMemory::map(const Range& range) {
  ranges_.push_back(range);
}

void HostMemory::unmap(const Range& range) {
  const auto found = std::find(ranges_.begin(), ranges_.end(), range);
  if (found == ranges_.end()) return;
  ranges_.erase(found);
  socket->invalidate_direct_mem_ptr(range.address, range.address + range.bytes - 1);
}

tlm::tlm_sync_enum HostMemory::transportAtOnce(tlm::tlm_generic_payload& access,
                                               tlm::tlm_phase& /*phase*/, sc_core::sc_time& delay) {
  transport(access, delay);
  return tlm::TLM_COMPLETED;
}

void HostMemory::transport(tlm::tlm_generic_payload& access, sc_core::sc_time& /*delay*/) {
  if (access.get_streaming_width() < access.get_data_length()) {
    access.set_response_status(tlm::TLM_BURST_ERROR_RESPONSE);
  } else if (find(access.get_address(), access.get_data_length(), access.is_write()) == nullptr) {
    access.set_response_status(tlm::TLM_ADDRESS_ERROR_RESPONSE);
  } else {
    unsigned char* memory = pointerTo(access.get_address());
    if (access.is_read()) copyEnabled(access.get_data_ptr(), memory, access);
    if (access.is_write()) copyEnabled(memory, access.get_data_ptr(), access);
    access.set_response_status(tlm::TLM_OK_RESPONSE);
  }
}

bool HostMemory::grantDmi(tlm::tlm_generic_payload& access, tlm::tlm_dmi& dmi) {
  const Range* range = find(access.get_address(), 1, access.is_write());
  if (range == nullptr) {
    dmi.set_start_address(access.get_address());
    dmi.set_end_address(access.get_address());
    return false;
  }
  dmi.set_dmi_ptr(pointerTo(range->address));
  dmi.set_start_address(range->address);
  dmi.set_end_address(range->address + range->bytes - 1);
  dmi.set_granted_access(range->writable ? tlm::tlm_dmi::DMI_ACCESS_READ_WRITE
                                         : tlm::tlm_dmi::DMI_ACCESS_READ);
  return true;
}

// Newest first: that is the range of a copy under way.
const HostMemory::Range* HostMemory::find(std::uint64_t address, std::uint64_t bytes,
                                          bool isWrite) const {
  const auto found = std::find_if(ranges_.rbegin(), ranges_.rend(), [&](const Range& range) {
    const std::uint64_t offset = address - range.address;
    return offset < range.bytes && bytes <= range.bytes - offset && (range.writable || !isWrite);
  });
  return found == ranges_.rend() ? nullptr : &*found;
}

}  // namespace warploom
