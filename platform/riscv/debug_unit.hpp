#pragma once

#include <atomic>
#include <cstdint>
#include <set>
#include <systemc>
#include <vector>

#include "platform/riscv/debug_port.hpp"
#include "platform/riscv/hart.hpp"
#include "platform/riscv/hart_clock.hpp"
#include "platform/riscv/socket_memory.hpp"

namespace warploom::riscv {

// Runs the hart while a debugger is attached. It is a channel so that other host threads can wake
// it.
class DebugUnit : public DebugPort, public sc_core::sc_prim_channel {
 public:
  DebugUnit(Hart& hart, SocketMemory& memory, HartClock& clock)
      : sc_prim_channel("debug"), hart_(hart), memory_(memory), clock_(clock) {}

  [[nodiscard]] bool isAttached() const { return static_cast<bool>(handler_); }
  [[nodiscard]] bool wantsStop() const { return isAttached() && stopRequested_; }
  [[nodiscard]] const sc_core::sc_event& stopRequest() const { return stopRequest_; }

  // Stands in for Hart::takeInterrupt and Hart::run.
  Hart::Event advance();

  void attach(StopHandler handler) override;
  void detach() override;
  void requestStop() override;

  [[nodiscard]] std::uint32_t pc() const override { return hart_.pc(); }
  void setPc(std::uint32_t value) override { hart_.setPc(value); }
  [[nodiscard]] std::uint32_t readRegister(unsigned index) const override { return hart_.x(index); }
  void writeRegister(unsigned index, std::uint32_t value) override { hart_.setX(index, value); }
  [[nodiscard]] std::optional<std::uint32_t> readCsr(unsigned number) const override {
    return hart_.csrs().read(number);
  }
  bool writeCsr(unsigned number, std::uint32_t value) override {
    return hart_.csrs().write(number, value);
  }
  std::size_t readMemory(std::uint32_t address, std::span<std::uint8_t> bytes) override;
  std::size_t writeMemory(std::uint32_t address, std::span<const std::uint8_t> bytes) override;

  void addBreakpoint(std::uint32_t address) override { breakpoints_.insert(address); }
  void removeBreakpoint(std::uint32_t address) override { breakpoints_.erase(address); }
  void addWatchpoint(const Watchpoint& watchpoint) override { watchpoints_.push_back(watchpoint); }
  void removeWatchpoint(const Watchpoint& watchpoint) override;

 private:
  void update() override { stopRequest_.notify(sc_core::SC_ZERO_TIME); }
  Hart::Event execute();
  void stop(const Stop& why);

  Hart& hart_;
  SocketMemory& memory_;
  HartClock& clock_;
  StopHandler handler_;
  std::set<std::uint32_t> breakpoints_;
  std::vector<Watchpoint> watchpoints_;
  bool stepping_ = false;
  std::atomic<bool> stopRequested_ = false;
  sc_core::sc_event stopRequest_;
};

}  // namespace warploom::riscv
