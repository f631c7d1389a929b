#pragma once

#include <optional>

#include "platform/board/peripheral.hpp"

namespace warploom::board {

// SiFive's test finisher. A write that ends the run pauses the simulation, and never returns.
class ExitDevice : public Peripheral {
 public:
  explicit ExitDevice(const sc_core::sc_module_name& name) : Peripheral(name) {
    declare(0, {.write = [this](std::uint64_t value) { obey(value & 0xffff, value >> 16); }});
  }

  [[nodiscard]] std::optional<int> status() const { return status_; }

 private:
  enum Command : unsigned { kFail = 0x3333, kPass = 0x5555, kReset = 0x7777 };

  void obey(unsigned command, unsigned code) {
    if (command == kReset) {
      SC_REPORT_ERROR("/warploom/board", "the firmware asked for a reset, which the board lacks");
    }
    if (command != kPass && command != kFail) return;
    status_ = command == kPass ? 0 : static_cast<int>(code & 0xff);
    sc_core::sc_pause();
    wait(never_);
  }

  std::optional<int> status_;
  sc_core::sc_event never_;
};

}  // namespace warploom::board
