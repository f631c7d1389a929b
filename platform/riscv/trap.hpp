#pragma once

#include <cstdint>
#include <string>

namespace warploom::riscv {

inline constexpr std::uint32_t kInterruptFlag = 1U << 31;

// The values of mcause.
enum class Cause : std::uint32_t {
  FetchFault = 1,
  IllegalInstruction = 2,
  Breakpoint = 3,
  MisalignedLoad = 4,
  LoadFault = 5,
  MisalignedStore = 6,
  StoreFault = 7,
  EnvironmentCall = 11,
  SoftwareInterrupt = kInterruptFlag | 3,
  TimerInterrupt = kInterruptFlag | 7,
  ExternalInterrupt = kInterruptFlag | 11,
};

constexpr std::uint32_t codeOf(Cause cause) {
  return static_cast<std::uint32_t>(cause) & ~kInterruptFlag;
}

// An interrupt's bit in mip and mie.
constexpr std::uint32_t bitOf(Cause interrupt) {
  return 1U << codeOf(interrupt);
}

struct Trap {
  Cause cause = Cause::IllegalInstruction;
  std::uint32_t pc = 0;
  std::uint32_t value = 0;  // for mtval
};

// Such as "load access fault at PC 0x80000010 (address 0x00000004)".
std::string describe(const Trap& trap);

}  // namespace warploom::riscv
