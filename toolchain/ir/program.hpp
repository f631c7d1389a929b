// A kernel with its subroutines, and how they talk to each other.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>

#include "toolchain/ir/function.hpp"

namespace warploom::toolchain::ir {

using RoutineId = std::uint32_t;
inline constexpr RoutineId kKernel = 0;

struct Routine {
  Function function;  // a subroutine's localBytes are those of its frame
  // Part of the toolchain, not of the user's program: it makes do with the registers that the
  // rest needs, and its features and spills are not reported.
  bool isService = false;
};

struct Program {
  std::deque<Routine> routines;
  unsigned frameAlignment = 4;  // the widest of any subroutine's local variables
  Needs needs;                  // The back end finds out about the stack.
};

// It may change any memory, and keeps the caller's values.
constexpr Instruction callTo(RoutineId callee) {
  return {.opcode = isa::Opcode::Call,
          .src = {Operand{.kind = isa::OperandKind::Target, .bits = callee}}};
}

// Routines share a few words of each thread. The IR loads and stores them at local addresses that
// no thread has, so every pass keeps them in order without knowing of them. Once registers have
// been allocated, each becomes a register, a constant or a real address.
enum LinkWord : std::uint8_t {
  kFrameBase,     // invariant: the local address of this subroutine's variables
  kStackCeiling,  // invariant: the frames of the calls in progress start here
  kStackFloor,    // the stack is free from here to the ceiling; alloca raises it
  kFirstArgument  // this and all that follow: arguments, then results in their place
};

inline constexpr std::uint32_t kLinkAddress = 0x7000'0000;

constexpr Operand linkWord(unsigned word) {
  return localAt(kLinkAddress + 4 * word);
}

// Of an access that has no base register, as a spill has not.
inline std::optional<std::uint32_t> fixedLocalAddress(const Instruction& instruction) {
  const Operand& address = instruction.src[0];
  if (address.kind != isa::OperandKind::Local || address.width != 0) return std::nullopt;
  return address.bits;
}

inline std::optional<unsigned> linkWordOf(const Instruction& instruction) {
  constexpr std::uint32_t kLinkBytes = 1U << 24;
  const std::uint32_t offset = fixedLocalAddress(instruction).value_or(0) - kLinkAddress;
  return offset < kLinkBytes ? std::optional(offset / 4) : std::nullopt;
}

}  // namespace warploom::toolchain::ir
