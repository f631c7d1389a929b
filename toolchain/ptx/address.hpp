// From PTX's variables and [base+offset] operands to the machine's address spaces.
#pragma once

#include <cstdint>

#include "toolchain/ptx/instruction.hpp"

namespace warploom::toolchain::ptx {

struct Location {
  Space space = Space::Generic;  // never Param; Register for a parameter that is kept there
  Scalar base{};                 // its low word is None for an absolute address
  std::uint64_t offset = 0;
  const Symbol* symbol = nullptr;  // if the address names one

  // Whether `bytes` here surely lie inside the variable named.
  [[nodiscard]] bool isInsideSymbol(unsigned bytes) const;
};

Location locate(Instruction& instruction, const Symbol& symbol, std::uint64_t offset);

// `space` is the one that the instruction names.
Location locate(Instruction& instruction, const Operand& address, Space space);

// The address as a number, within its own space.
Scalar valueOf(Instruction& instruction, const Location& location);

ir::Operand memoryOperand(Instruction& instruction, const Location& location,
                          unsigned displacement = 0);

// Where a pointer into .param points.
Space parameterSpace(const Instruction& instruction);

// The generic address of a space's first byte.
Scalar windowOf(Space space);

}  // namespace warploom::toolchain::ptx
