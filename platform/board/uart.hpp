#pragma once

#include <deque>
#include <string_view>

#include "platform/board/peripheral.hpp"
#include "tlm/base/probe.hpp"

namespace warploom::board {

// A 16550A on a line without delay or errors: whatever the divisor, a byte has left once it is
// written, and the receiver's timeout has passed once a byte is there.
class Uart : public Peripheral {
 public:
  Line interrupt{"interrupt"};
  Probe<char> transmitted;

  explicit Uart(const sc_core::sc_module_name& name);

  // How many bytes to give it now. None until software looks for input, since setting up the FIFO
  // would throw them away.
  [[nodiscard]] std::size_t room() const;
  [[nodiscard]] bool interruptsOnInput() const;
  // What does not fit is lost, as an overrun.
  void receive(std::string_view bytes);

 private:
  void afterAccess() override;
  Register orDivisor(const Register& usual, std::uint64_t& divisor);
  void transmit(std::uint64_t byte);
  void enableInterrupts(std::uint64_t enables);
  void controlFifos(std::uint64_t control);
  void controlModem(std::uint64_t control);
  [[nodiscard]] std::uint64_t cause() const;
  [[nodiscard]] std::uint64_t lineStatus() const;
  [[nodiscard]] std::uint64_t modemInputs() const;
  [[nodiscard]] std::size_t capacity() const;

  std::deque<unsigned char> received_;
  std::uint64_t enables_ = 0;
  std::uint64_t fifoControl_ = 0;
  std::uint64_t lineControl_ = 0;
  std::uint64_t modemControl_ = 0;
  std::uint64_t modemChanges_ = 0;
  std::uint64_t scratch_ = 0;
  std::uint64_t divisorLow_ = 0;
  std::uint64_t divisorHigh_ = 0;
  bool overrun_ = false;
  bool emptied_ = false;  // the transmitter's interrupt, until it is acknowledged
  bool polled_ = false;
};

}  // namespace warploom::board
