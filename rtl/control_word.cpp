#include "rtl/control_word.hpp"

#include <array>

namespace warploom::rtl {
namespace {

// The lowest bit of each field of op_t in rtl/sv/sp_pkg.sv.
constexpr unsigned kOpcode = 0;
constexpr unsigned kNegate = 5;
constexpr unsigned kAbsolute = 8;
constexpr unsigned kRounding = 11;
constexpr unsigned kFlush = 13;
constexpr unsigned kSaturate = 14;
constexpr unsigned kSigned = 15;
constexpr unsigned kHigh = 16;
constexpr unsigned kHighA = 17;
constexpr unsigned kHighB = 18;
constexpr unsigned kRelations = 19;
constexpr unsigned kCombine = 23;

// For each isa::Compare, whether it holds when a and b are {unordered, greater, equal, less}.
constexpr std::array<std::uint8_t, 14> kRelationsOf{
    0b0010, 0b0101, 0b0001, 0b0011, 0b0100, 0b0110,  // eq, ne, lt, le, gt, ge
    0b1010, 0b1101, 0b1001, 0b1011, 0b1100, 0b1110,  // the same, or unordered
    0b0111, 0b1000};                                 // num, nan

template <class Value>
std::uint32_t field(Value value, unsigned position) {
  return static_cast<std::uint32_t>(value) << position;
}

}  // namespace

std::optional<std::uint32_t> controlWordOf(const isa::Instruction& instruction) {
  const isa::Opcode opcode = instruction.opcode;
  if (opcode < isa::Opcode::Mov || opcode > isa::Opcode::Fsetp) return std::nullopt;

  const isa::Modifiers& modifiers = instruction.modifiers;
  std::uint32_t word = field(opcode, kOpcode) | field(modifiers.rounding, kRounding) |
                       field(modifiers.flush, kFlush) | field(modifiers.saturate, kSaturate) |
                       field(modifiers.type == isa::Type::S32, kSigned) |
                       field(modifiers.high, kHigh) | field(modifiers.highA, kHighA) |
                       field(modifiers.highB, kHighB) | field(modifiers.logic, kCombine);
  if (opcode == isa::Opcode::Isetp || opcode == isa::Opcode::Fsetp) {
    word |= field(kRelationsOf[static_cast<unsigned>(modifiers.compare)], kRelations);
  }
  for (unsigned position = 0; position < instruction.src.size(); ++position) {
    const isa::Operand& source = instruction.src[position];
    if (source.kind == isa::OperandKind::Predicate) continue;  // It arrives already negated.
    word |= field(source.negate, kNegate + position) | field(source.absolute, kAbsolute + position);
  }
  return word;
}

}  // namespace warploom::rtl
