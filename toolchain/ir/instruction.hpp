// The machine's instructions, over as many virtual registers and predicates as one likes.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "tlm/isa/instruction.hpp"

namespace warploom::toolchain::ir {

// Names a 32-bit word or a predicate of a Function.
using Value = std::uint32_t;
inline constexpr Value kNoValue = 0;
inline constexpr unsigned kMaxWidth = 4;

// Register and Predicate operands name values; a wide one lists its words, low first. A memory
// operand lists its base, if it has one. An Immediate in a predicate's place is false or true.
struct Operand {
  isa::OperandKind kind = isa::OperandKind::None;
  bool negate = false;
  bool absolute = false;
  std::uint8_t width = 0;
  std::uint32_t bits = 0;  // the immediate, the special register or the byte offset
  std::array<Value, kMaxWidth> parts{};

  bool operator==(const Operand&) const = default;

  [[nodiscard]] bool isNone() const { return kind == isa::OperandKind::None; }
  [[nodiscard]] bool isImmediate() const { return kind == isa::OperandKind::Immediate; }
  [[nodiscard]] bool isRegister() const { return kind == isa::OperandKind::Register; }
  [[nodiscard]] bool isPredicate() const { return kind == isa::OperandKind::Predicate; }
  [[nodiscard]] bool isMemory() const { return kind >= isa::OperandKind::Constant; }
  [[nodiscard]] bool isPlain() const { return !negate && !absolute; }

  [[nodiscard]] Value value() const { return parts[0]; }
  [[nodiscard]] std::span<Value> values() { return {parts.data(), width}; }
  [[nodiscard]] std::span<const Value> values() const { return {parts.data(), width}; }
};

constexpr Operand reg(Value value) {
  return {.kind = isa::OperandKind::Register, .width = 1, .parts = {value}};
}
constexpr Operand predicate(Value value, bool negate = false) {
  return {.kind = isa::OperandKind::Predicate, .negate = negate, .width = 1, .parts = {value}};
}
constexpr Operand immediate(std::uint32_t bits) {
  return {.kind = isa::OperandKind::Immediate, .bits = bits};
}
constexpr Operand special(isa::Special which) {
  return {.kind = isa::OperandKind::Special, .bits = static_cast<std::uint32_t>(which)};
}

constexpr Operand localAt(std::uint32_t address) {
  return {.kind = isa::OperandKind::Local, .bits = address};
}

// What negation means is up to the instruction: minus, inverted bits or "not".
constexpr Operand negated(Operand operand) {
  operand.negate = !operand.negate;
  return operand;
}
constexpr Operand absolute(Operand operand) {
  operand.negate = false;
  operand.absolute = true;
  return operand;
}

// Word `index` of a wide Register operand.
constexpr Operand part(const Operand& wide, unsigned index) {
  return reg(wide.parts[index]);
}

// Operands stand where the opcode's table row puts them. An unwanted result is None. Mov also
// copies predicates.
struct Instruction {
  isa::Opcode opcode = isa::Opcode::Nop;
  std::array<Operand, 2> dst{};
  std::array<Operand, 3> src{};
  isa::Modifiers modifiers{};
  bool invariant = false;       // the memory that it reads never changes, as an argument does not
  bool reachesBarrier = false;  // a Call whose subroutine may come to one
  unsigned line = 0;
  Operand guard{};  // set by the back end only

  // `visit` gets each Value by reference.
  void forEachUse(auto&& visit) { visitUses(*this, visit); }
  void forEachUse(auto&& visit) const { visitUses(*this, visit); }
  void forEachResult(auto&& visit) { visitAll(dst, visit); }
  void forEachResult(auto&& visit) const { visitAll(dst, visit); }

 private:
  static void visitAll(auto& operands, auto& visit) {
    for (auto& operand : operands) {
      for (auto& value : operand.values()) visit(value);
    }
  }
  static void visitUses(auto& self, auto& visit) {
    visitAll(self.src, visit);
    for (auto& value : self.guard.values()) visit(value);
  }
};

}  // namespace warploom::toolchain::ir
