#pragma once

#include <cstdint>
#include <span>
#include <tlm>

#include "platform/riscv/hart_clock.hpp"
#include "platform/riscv/memory.hpp"

namespace warploom::riscv {

// The address space behind a TLM socket.
class SocketMemory : public Memory {
 public:
  SocketMemory(tlm::tlm_initiator_socket<>& socket, HartClock& clock)
      : socket_(socket), clock_(clock) {}

  // Returns how many bytes were moved.
  std::size_t debug(Direction direction, std::uint32_t address, std::span<std::uint8_t> bytes);

 private:
  bool transport(Direction direction, std::uint32_t address,
                 std::span<std::uint8_t> bytes) override;
  void prepare(Direction direction, std::uint32_t address, std::span<std::uint8_t> bytes);
  void askForWindow();

  tlm::tlm_initiator_socket<>& socket_;
  HartClock& clock_;
  tlm::tlm_generic_payload payload_;
};

}  // namespace warploom::riscv
