#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <utility>

#include "platform/riscv/trap.hpp"

namespace warploom::riscv {

// What really happened since reset, whatever software wrote to mcycle and minstret.
struct Progress {
  std::uint64_t cycles = 0;
  std::uint64_t retired = 0;
};

// The control and status registers of a hart that has only machine mode.
class Csrs {
 public:
  // `timer` gives the value of `time`.
  Csrs(const Progress& progress, std::function<std::uint64_t()> timer)
      : progress_(progress), timer_(std::move(timer)) {}

  // Nothing, or false, where an instruction would be illegal.
  [[nodiscard]] std::optional<std::uint32_t> read(unsigned number) const;
  bool write(unsigned number, std::uint32_t value);
  // An instruction that writes a counter does not also count in it.
  bool writeByInstruction(unsigned number, std::uint32_t value);

  void setPending(std::uint32_t mip) { mip_ = mip; }
  [[nodiscard]] bool wakesFromWfi() const { return (mip_ & mie_) != 0; }
  [[nodiscard]] std::optional<Cause> interruptToTake() const;

  [[nodiscard]] std::uint32_t handlerOf(Cause cause) const;
  void enterTrap(const Trap& trap);
  // Returns where to go on.
  std::uint32_t leaveTrap();

 private:
  [[nodiscard]] std::uint64_t mcycle() const { return progress_.cycles + cycleOffset_; }
  [[nodiscard]] std::uint64_t minstret() const { return progress_.retired + retiredOffset_; }

  const Progress& progress_;
  std::function<std::uint64_t()> timer_;
  std::uint64_t cycleOffset_ = 0;
  std::uint64_t retiredOffset_ = 0;
  std::uint32_t mstatus_ = 0;
  std::uint32_t mie_ = 0;
  std::uint32_t mip_ = 0;
  std::uint32_t mtvec_ = 0;
  std::uint32_t mscratch_ = 0;
  std::uint32_t mepc_ = 0;
  std::uint32_t mcause_ = 0;
  std::uint32_t mtval_ = 0;
};

}  // namespace warploom::riscv
