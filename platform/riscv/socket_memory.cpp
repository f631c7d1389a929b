#include "platform/riscv/socket_memory.hpp"

#include <algorithm>

namespace warploom::riscv {
namespace {

constexpr std::uint64_t kAddressSpace = std::uint64_t{1} << 32;

}  // namespace

bool SocketMemory::transport(Direction direction, std::uint32_t address,
                             std::span<std::uint8_t> bytes) {
  clock_.synchronise();
  prepare(direction, address, bytes);
  sc_core::sc_time delay = sc_core::SC_ZERO_TIME;
  socket_->b_transport(payload_, delay);
  clock_.stallUntil(sc_core::sc_time_stamp() + delay);
  // Waiting out this instruction's cycle lets the next see any interrupt that the access changed.
  clock_.endQuantum();
  if (!payload_.is_response_ok()) return false;

  if (payload_.is_dmi_allowed()) {
    prepare(direction, address, bytes);
    askForWindow();
  }
  return true;
}

std::size_t SocketMemory::debug(Direction direction, std::uint32_t address,
                                std::span<std::uint8_t> bytes) {
  const std::size_t wanted = std::min<std::uint64_t>(bytes.size(), kAddressSpace - address);
  std::size_t moved = 0;
  // A target moves no more than it holds; its neighbour may take the rest.
  while (moved < wanted) {
    prepare(direction, address + moved, bytes.subspan(moved, wanted - moved));
    const unsigned count = socket_->transport_dbg(payload_);
    if (count == 0) break;
    moved += count;
  }
  return moved;
}

void SocketMemory::prepare(Direction direction, std::uint32_t address,
                           std::span<std::uint8_t> bytes) {
  payload_.set_command(direction == Direction::Read ? tlm::TLM_READ_COMMAND
                                                    : tlm::TLM_WRITE_COMMAND);
  payload_.set_address(address);
  payload_.set_data_ptr(bytes.data());
  payload_.set_data_length(bytes.size());
  payload_.set_streaming_width(bytes.size());
  payload_.set_byte_enable_ptr(nullptr);
  payload_.set_byte_enable_length(0);
  payload_.set_dmi_allowed(false);
  payload_.set_response_status(tlm::TLM_INCOMPLETE_RESPONSE);
}

void SocketMemory::askForWindow() {
  tlm::tlm_dmi dmi;
  if (!socket_->get_direct_mem_ptr(payload_, dmi)) return;
  const auto last = std::min<std::uint64_t>(dmi.get_end_address(), kAddressSpace - 1);
  const auto base = static_cast<std::uint32_t>(dmi.get_start_address());
  const Window window{dmi.get_dmi_ptr(), base, last - base + 1};
  if (dmi.is_read_allowed()) grant(window, Direction::Read);
  if (dmi.is_write_allowed()) grant(window, Direction::Write);
}

}  // namespace warploom::riscv
