#include "platform/board/ram.hpp"

#include <sys/mman.h>

#include <cerrno>
#include <cstring>
#include <system_error>

#include "platform/board/memory_map.hpp"
#include "platform/simulation/memory_access.hpp"

namespace warploom::board {

Ram::Ram(const sc_core::sc_module_name& name, std::uint64_t bytes) : sc_module(name) {
  void* pages = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (pages == MAP_FAILED) {
    throw std::system_error(errno, std::generic_category(), "cannot make the board's RAM");
  }
  contents_ = {static_cast<unsigned char*>(pages), bytes};
  socket.register_b_transport(this, &Ram::transport);
  socket.register_transport_dbg(this, &Ram::debug);
  socket.register_get_direct_mem_ptr(this, &Ram::grantDmi);
}

Ram::~Ram() {
  munmap(contents_.data(), contents_.size());
}

void Ram::transport(tlm::tlm_generic_payload& access, sc_core::sc_time& /*delay*/) {
  access.set_dmi_allowed(true);
  performOnMemory(access, holds(access) ? &contents_[access.get_address()] : nullptr);
}

unsigned Ram::debug(tlm::tlm_generic_payload& access) {
  if (!holds(access)) return 0;
  unsigned char* memory = contents_.data() + access.get_address();
  if (access.is_read()) std::memcpy(access.get_data_ptr(), memory, access.get_data_length());
  if (access.is_write()) std::memcpy(memory, access.get_data_ptr(), access.get_data_length());
  return access.get_data_length();
}

bool Ram::grantDmi(tlm::tlm_generic_payload& /*access*/, tlm::tlm_dmi& dmi) {
  dmi.set_dmi_ptr(contents_.data());
  dmi.set_start_address(0);
  dmi.set_end_address(contents_.size() - 1);
  dmi.allow_read_write();
  return true;
}

bool Ram::holds(const tlm::tlm_generic_payload& access) const {
  return AddressRange{0, contents_.size()}.holds(access.get_address(), access.get_data_length());
}

}  // namespace warploom::board
