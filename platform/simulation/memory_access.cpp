#include "platform/simulation/memory_access.hpp"

#include <cstring>

namespace warploom {
namespace {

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

void performOnMemory(tlm::tlm_generic_payload& access, unsigned char* memory) {
  if (access.get_streaming_width() < access.get_data_length()) {
    access.set_response_status(tlm::TLM_BURST_ERROR_RESPONSE);
  } else if (memory == nullptr) {
    access.set_response_status(tlm::TLM_ADDRESS_ERROR_RESPONSE);
  } else {
    if (access.is_read()) copyEnabled(access.get_data_ptr(), memory, access);
    if (access.is_write()) copyEnabled(memory, access.get_data_ptr(), access);
    access.set_response_status(tlm::TLM_OK_RESPONSE);
  }
}

std::uint32_t peekWord(tlm::tlm_target_socket<>& target, std::uint64_t address) {
  std::uint32_t value = 0;
  tlm::tlm_generic_payload access;
  access.set_read();
  access.set_address(address);
  access.set_data_ptr(reinterpret_cast<unsigned char*>(&value));
  access.set_data_length(sizeof value);
  target.get_base_export()->transport_dbg(access);
  return value;
}

}  // namespace warploom
