#include "tests/toolchain/backend/reference.hpp"

#include <algorithm>
#include <bit>
#include <stdexcept>

namespace warploom::test {
namespace {

using namespace toolchain::ir;
using isa::Opcode;
using isa::Type;

bool combine(isa::Logic logic, bool a, bool b) {
  if (logic == isa::Logic::And) return a && b;
  return logic == isa::Logic::Or ? a || b : a != b;
}

bool compare(isa::Compare how, std::int64_t a, std::int64_t b) {
  const std::array outcomes = {a == b, a != b, (a < b), a <= b, (a > b), a >= b};
  return outcomes.at(static_cast<std::size_t>(how));
}

class Thread {
 public:
  Thread(const Function& function, unsigned index, ReferenceMemory& memory)
      : index_(index),
        memory_(memory),
        values_(function.valueCount()),
        local_(function.localBytes / 4) {}

  [[nodiscard]] bool holds(const Operand& operand) const {
    return (word(operand) != 0) != operand.negate;
  }

  void execute(const Instruction& instruction) {
    const Operand& result = instruction.dst[0];
    if (instruction.opcode == Opcode::Ld) {
      std::uint32_t* source = at(instruction.src[0]);
      for (const Value value : result.values()) values_[value] = *source++;
    } else if (instruction.opcode == Opcode::St) {
      std::uint32_t* destination = at(instruction.src[0]);
      for (const Value value : instruction.src[1].values()) *destination++ = values_[value];
    } else {
      // A second word or a carry is the upper half.
      std::uint64_t bits = compute(instruction);
      instruction.forEachResult([&](Value value) {
        values_[value] = static_cast<std::uint32_t>(bits);
        bits >>= 32;
      });
    }
  }

 private:
  [[nodiscard]] std::uint32_t word(const Operand& operand) const {
    if (operand.kind == isa::OperandKind::Special) return index_;
    return operand.width == 0 ? operand.bits : values_[operand.value()];
  }

  [[nodiscard]] double real(const Operand& operand) const {
    const double number =
        operand.width == 1
            ? std::bit_cast<float>(word(operand))
            : std::bit_cast<double>(std::uint64_t{values_[operand.parts[1]]} << 32 | word(operand));
    return operand.negate ? -number : number;
  }

  std::uint32_t* at(const Operand& address) {
    const std::uint32_t byte = address.bits + (address.width != 0 ? word(address) : 0);
    if (address.kind == isa::OperandKind::Shared) return &memory_.shared.at(byte / 4);
    if (address.kind == isa::OperandKind::Local) return &local_.at(byte / 4);
    return &memory_.global.at((byte - memory_.globalStart) / 4);
  }

  [[nodiscard]] std::uint64_t compute(const Instruction& instruction) const {
    const auto& [first, second, third] = instruction.src;
    const isa::Modifiers& modifiers = instruction.modifiers;
    const auto typed = [&](const Operand& operand) -> std::int64_t {
      if (modifiers.type == Type::S32) return static_cast<std::int32_t>(word(operand));
      return word(operand);
    };
    const auto inverted = [&](const Operand& operand) -> std::uint64_t {
      return operand.negate ? ~word(operand) : word(operand);
    };
    const std::int64_t a = typed(first);
    const std::int64_t b = typed(second);
    const std::uint64_t product = static_cast<std::uint64_t>(a) * static_cast<std::uint64_t>(b);
    switch (instruction.opcode) {
      case Opcode::Mov: return first.isPredicate() ? holds(first) : a;
      case Opcode::Sel: return holds(third) ? a : b;
      case Opcode::Iadd: return (first.negate ? -a : a) + (second.negate ? -b : b);
      case Opcode::Iaddc: return inverted(first) + inverted(second) + holds(third);
      case Opcode::Imad: return (modifiers.high ? product >> 32 : product) + word(third);
      case Opcode::Imin: return std::min(a, b);
      case Opcode::Imax: return std::max(a, b);
      case Opcode::And: return inverted(first) & inverted(second);
      case Opcode::Or: return inverted(first) | inverted(second);
      case Opcode::Xor: return inverted(first) ^ inverted(second);
      case Opcode::Shl: return a << std::min(word(second), 32U);
      case Opcode::Shr: return a >> std::min(word(second), 32U);
      case Opcode::Isetp:
        return combine(modifiers.logic, compare(modifiers.compare, a, b), holds(third));
      case Opcode::Plop: return combine(modifiers.logic, holds(first), holds(second));
      case Opcode::Fadd:
        return std::bit_cast<std::uint32_t>(static_cast<float>(real(first) + real(second)));
      case Opcode::Dadd: return std::bit_cast<std::uint64_t>(real(first) + real(second));
      case Opcode::Cvt:
        if (modifiers.type == Type::F32) return std::bit_cast<std::uint32_t>(static_cast<float>(a));
        if (modifiers.type == Type::F64)
          return std::bit_cast<std::uint64_t>(static_cast<double>(a));
        return static_cast<std::int16_t>(a);
      default: throw std::logic_error("the reference lacks an opcode");
    }
  }

  unsigned index_;
  ReferenceMemory& memory_;
  std::vector<std::uint32_t> values_;
  std::vector<std::uint32_t> local_;
};

}  // namespace

void runThread(const Function& function, unsigned thread, ReferenceMemory& memory) {
  Thread state(function, thread, memory);
  for (BlockId id = kEntry;;) {
    const Block& block = function.blocks[id];
    for (const Instruction& instruction : block.instructions) state.execute(instruction);
    const Terminator& end = block.terminator;
    if (end.targetCount() == 0) return;
    id = end.targets[end.targetCount() == 1 || state.holds(end.condition) ? 0 : 1];
  }
}

}  // namespace warploom::test
