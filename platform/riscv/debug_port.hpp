// What a debugger may do to the CPU. Needs no SystemC.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace warploom::riscv {

enum class WatchKind : std::uint8_t { Write, Read, Access };

struct Watchpoint {
  WatchKind kind = WatchKind::Write;
  std::uint32_t address = 0;
  std::uint32_t length = 0;

  bool operator==(const Watchpoint&) const = default;
};

// In every case the PC is that of the next instruction to execute.
struct Stop {
  enum class Reason : std::uint8_t {
    Request,
    Step,
    Breakpoint,
    // Before the access, as RISC-V's triggers fire: gdb removes the watchpoint and steps over it.
    Watchpoint,
    // The PC is the trapping instruction's. Resuming from there ends the run with the error.
    UnhandledTrap,
  };

  Reason reason = Reason::Request;
  WatchKind watchKind = WatchKind::Write;
  std::uint32_t watchAddress = 0;  // the first watched byte that the access touches
  std::string message{};           // of an unhandled trap
};

enum class Resume : std::uint8_t { Continue, Step };

struct CsrName {
  std::uint16_t number;
  std::string_view name;
};

// Every CSR that the hart has, but for the performance counters that always read zero.
std::span<const CsrName> csrNames();

// Apart from requestStop, use it only before the simulation starts or from within the handler.
class DebugPort {
 public:
  // Called on the CPU's thread; simulated time stands still until it returns.
  using StopHandler = std::function<Resume(const Stop&)>;

  virtual ~DebugPort() = default;

  // The CPU stops before its next instruction, with Reason::Request. While a debugger is attached,
  // a simulation that has run out of events waits for requestStop instead of ending.
  virtual void attach(StopHandler handler) = 0;
  // Also removes every breakpoint and watchpoint. The handler may call it.
  virtual void detach() = 0;
  // Safe from any host thread, also while the CPU sleeps. Any stop satisfies it.
  virtual void requestStop() = 0;

  [[nodiscard]] virtual std::uint32_t pc() const = 0;
  virtual void setPc(std::uint32_t value) = 0;
  // x0 to x31.
  [[nodiscard]] virtual std::uint32_t readRegister(unsigned index) const = 0;
  virtual void writeRegister(unsigned index, std::uint32_t value) = 0;
  // Nothing, or false, if there is no such CSR or it is read-only.
  [[nodiscard]] virtual std::optional<std::uint32_t> readCsr(unsigned number) const = 0;
  virtual bool writeCsr(unsigned number, std::uint32_t value) = 0;

  // By transport_dbg. They return how many bytes, from the first, were moved.
  virtual std::size_t readMemory(std::uint32_t address, std::span<std::uint8_t> bytes) = 0;
  virtual std::size_t writeMemory(std::uint32_t address, std::span<const std::uint8_t> bytes) = 0;

  // These leave memory as it is. As in hardware, continuing at a breakpoint or a watched access
  // stops there again; a step ignores breakpoints and takes no interrupt.
  virtual void addBreakpoint(std::uint32_t address) = 0;
  virtual void removeBreakpoint(std::uint32_t address) = 0;
  virtual void addWatchpoint(const Watchpoint& watchpoint) = 0;
  virtual void removeWatchpoint(const Watchpoint& watchpoint) = 0;
};

}  // namespace warploom::riscv
