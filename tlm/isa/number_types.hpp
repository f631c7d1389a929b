#pragma once

#include "tlm/isa/instruction.hpp"

namespace warploom::isa {

constexpr unsigned bitsOf(Type type) {
  return 8 * bytesOf(type);
}

constexpr bool isSignedInteger(Type type) {
  return type == Type::S8 || type == Type::S16 || type == Type::S32 || type == Type::S64;
}

constexpr bool isFloatingPoint(Type type) {
  return type == Type::F16 || type == Type::F32 || type == Type::F64;
}

// Their negate flips kHalfSigns.
constexpr bool worksOnHalves(Opcode opcode) {
  return opcode == Opcode::Hadd || opcode == Opcode::Hmul || opcode == Opcode::Hfma;
}
inline constexpr std::uint32_t kHalfSigns = 0x8000'8000;

}  // namespace warploom::isa
