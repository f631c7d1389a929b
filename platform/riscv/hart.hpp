#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "platform/riscv/csrs.hpp"
#include "platform/riscv/debug_port.hpp"
#include "platform/riscv/instruction.hpp"
#include "platform/riscv/memory.hpp"
#include "platform/riscv/trap.hpp"

namespace warploom::riscv {

// An RV32IMAC hart with Zicsr and Zifencei, in machine mode. Needs no SystemC.
class Hart {
 public:
  enum class Event : std::uint8_t {
    None,
    Wfi,            // it has retired; the caller decides how long to sleep
    Watchpoint,     // the instruction has not executed
    UnhandledTrap,  // the PC is back at the instruction that caused the first trap
  };

  Hart(Memory& memory, std::uint32_t resetPc, std::function<std::uint64_t()> timer);
  Hart(const Hart&) = delete;
  Hart& operator=(const Hart&) = delete;

  // Runs for at most `cycles`, which is at least 1. It returns early after any instruction that may
  // have used the bus or changed which interrupts are enabled.
  Event run(std::uint64_t cycles);
  Event step(std::span<const Watchpoint> watchpoints = {});
  // Enters the handler of the most urgent interrupt, if one is pending and enabled.
  void takeInterrupt();
  void stall(std::uint64_t cycles) { progress_.cycles += cycles; }

  [[nodiscard]] std::uint32_t pc() const { return pc_; }
  void setPc(std::uint32_t value) { pc_ = value & ~1U; }
  [[nodiscard]] std::uint32_t x(unsigned index) const { return x_.at(index); }
  void setX(unsigned index, std::uint32_t value) { x_.at(index == 0 ? kDiscard : index) = value; }
  [[nodiscard]] Csrs& csrs() { return csrs_; }
  [[nodiscard]] const Progress& progress() const { return progress_; }
  // Explains the last Watchpoint or UnhandledTrap.
  [[nodiscard]] const Stop& stop() const { return stop_; }

 private:
  // Every fetch compares the bits in memory with these, so stale code can never run.
  struct Decoded {
    std::uint32_t bits = 0;
    Instruction instruction;
  };
  struct Reservation {
    std::uint32_t address;
    std::uint32_t value;
  };
  using Outcome = std::optional<Trap>;

  static constexpr std::size_t kDecodedEntries = 1 << 14;

  // hart_direct.cpp: the instructions that need nothing but registers and the recent windows.
  std::uint64_t runDirect(std::uint64_t most);
  bool stepDirect(const Instruction& instruction, unsigned length);

  bool isWatched(const Instruction& instruction, std::span<const Watchpoint> watchpoints);
  Outcome execute(const Instruction& instruction, std::uint32_t bits);
  Outcome load(const Instruction& instruction);
  Outcome store(const Instruction& instruction);
  Outcome loadReserved(const Instruction& instruction);
  Outcome storeConditional(const Instruction& instruction);
  Outcome readModifyWrite(const Instruction& instruction);
  bool accessCsr(const Instruction& instruction);
  Event raise(const Trap& trap);
  void enter(const Trap& trap);
  [[nodiscard]] bool hasJustTrapped() const { return retiredAtTrap_ == progress_.retired; }
  [[nodiscard]] std::uint32_t addressOf(const Instruction& instruction) const {
    return x_[instruction.rs1] + instruction.immediate;
  }

  std::array<std::uint32_t, kDiscard + 1> x_{};
  std::uint32_t pc_;
  Memory& memory_;
  Progress progress_;
  Csrs csrs_;
  std::vector<Decoded> decoded_;
  std::optional<Reservation> reservation_;
  Trap firstTrap_;  // of those since an instruction last retired
  std::optional<std::uint64_t> retiredAtTrap_;
  Stop stop_;
};

}  // namespace warploom::riscv
