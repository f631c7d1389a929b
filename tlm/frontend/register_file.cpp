#include "tlm/frontend/register_file.hpp"

#include <cstring>
#include <utility>

#include "tlm/isa/instruction.hpp"

namespace warploom {

RegisterFile::RegisterFile(const char* name, const Config& config) : sc_prim_channel(name) {
#define WL_DECLARE(id, offset, access, reset, meaning)             \
  static_assert((offset) / kBytes < sizeof cells_ / sizeof(Cell)); \
  declare(WL_REG_##id, WL_ACCESS_##access, reset);
  WL_REGISTERS(WL_DECLARE)
#undef WL_DECLARE

  declare(WL_REG_ISA_VERSION, WL_ACCESS_CHIP, isa::kVersion);
  declare(WL_REG_SM_COUNT, WL_ACCESS_CHIP, config.smCount());
  declare(WL_REG_WARPS_PER_SM, WL_ACCESS_CHIP, config.sm.warps);
  declare(WL_REG_WARP_SIZE, WL_ACCESS_CHIP, config.sm.warpSize);
  declare(WL_REG_MEMORY_MEGABYTES, WL_ACCESS_CHIP, config.memory.megabytes);
}

void RegisterFile::declare(WlRegister name, WlAccess access, std::uint32_t reset) {
  cell(name) = {.exists = true, .access = access, .value = reset, .next = reset};
}

std::uint64_t RegisterFile::wide(WlRegister low, WlRegister high) const {
  return std::uint64_t{(*this)[high]} << 32 | (*this)[low];
}

void RegisterFile::set(WlRegister name, std::uint32_t value) {
  cell(name).next = value;
  request_update();
}

void RegisterFile::raise(WlRegister name, std::uint32_t bits) {
  cell(name).raised |= bits;
  request_update();
}

tlm::tlm_response_status RegisterFile::check(const tlm::tlm_generic_payload& access) const {
  const std::uint64_t offset = access.get_address();
  if (offset % kBytes != 0 || offset / kBytes >= cells_.size() || !cell(offset).exists) {
    return tlm::TLM_ADDRESS_ERROR_RESPONSE;
  }
  if (access.get_data_length() != kBytes) return tlm::TLM_BURST_ERROR_RESPONSE;
  const WlAccess allowed = cell(offset).access;
  if (access.is_write() && allowed != WL_ACCESS_RW && allowed != WL_ACCESS_W1C) {
    return tlm::TLM_COMMAND_ERROR_RESPONSE;
  }
  return tlm::TLM_OK_RESPONSE;
}

void RegisterFile::perform(tlm::tlm_generic_payload& access) {
  Cell& target = cell(access.get_address());
  if (access.is_read()) std::memcpy(access.get_data_ptr(), &target.value, kBytes);
  if (!access.is_write()) return;
  std::uint32_t value = 0;
  std::memcpy(&value, access.get_data_ptr(), kBytes);
  target.next = target.access == WL_ACCESS_W1C ? target.next & ~value : value;
  request_update();
}

void RegisterFile::update() {
  for (Cell& each : cells_) each.value = each.next |= std::exchange(each.raised, 0);
  changed_.notify(sc_core::SC_ZERO_TIME);
}

}  // namespace warploom
