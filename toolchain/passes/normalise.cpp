#include <utility>

#include "tlm/isa/table.hpp"
#include "toolchain/ir/builder.hpp"
#include "toolchain/ir/effects.hpp"
#include "toolchain/passes/passes.hpp"

namespace warploom::toolchain::ir {
namespace {

using isa::Opcode;
using isa::OperandKind;
using isa::Slot;

Operand neutralSource(const Instruction& instruction, Slot slot) {
  const bool isTrue = slot == Slot::Predicate && instruction.opcode != Opcode::Iaddc &&
                      instruction.modifiers.logic == isa::Logic::And;
  return immediate(isTrue ? 1 : 0);
}

isa::Type typeIn(Slot slot, const isa::Modifiers& modifiers) {
  switch (slot) {
    case Slot::Double: return isa::Type::F64;
    case Slot::Typed: return modifiers.type;
    case Slot::Converted: return modifiers.sourceType;
    default: return isa::Type::U32;
  }
}

// As a double, a lone word is the upper one; as anything else, the lowest.
Operand inRegisters(Builder& builder, const Operand& source, isa::Type type) {
  std::vector<Operand> words(std::max(1U, isa::bytesOf(type) / 4), immediate(0));
  words[type == isa::Type::F64 ? 1 : 0] = {.kind = source.kind, .bits = source.bits};
  Operand result = builder.tuple(words);
  result.negate = source.negate;
  result.absolute = source.absolute;
  return result;
}

void trimAddress(Instruction& instruction, const Config& config) {
  Operand& address = instruction.src[0];
  const bool mayBeWide = address.kind >= OperandKind::Global && config.features.addressBits > 32;
  if (address.width == 2 && !mayBeWide) {
    address.width = 1;
    address.parts[1] = kNoValue;
  }
  instruction.modifiers.wideAddress = address.width == 2;
}

// Word by word, a wide argument can be an operand, and its unused words can die.
bool splitFixedLoad(Builder& builder, const Instruction& load) {
  const Operand& address = load.src[0];
  if (load.opcode != Opcode::Ld || address.width != 0 || load.dst[0].width < 2 || !isPure(load)) {
    return false;
  }
  for (unsigned word = 0; word < load.dst[0].width; ++word) {
    builder.append({.opcode = Opcode::Ld,
                    .dst = {part(load.dst[0], word)},
                    .src = {Operand{.kind = address.kind, .bits = address.bits + 4 * word}},
                    .invariant = true});
  }
  return true;
}

void appendNormalised(Builder& builder, Instruction instruction, const Config& config) {
  builder.setLine(instruction.line);
  const isa::OpcodeInfo& info = isa::info(instruction.opcode);
  for (unsigned position = 0; position < info.src.size(); ++position) {
    const Slot slot = info.src[position];
    Operand& source = instruction.src[position];
    if (slot == Slot::None || instruction.opcode == Opcode::Mov) continue;
    if (source.isNone()) source = neutralSource(instruction, slot);
    const isa::Type type = typeIn(slot, instruction.modifiers);
    const bool needsRegisters = slot == Slot::Typed || isa::bytesOf(type) > 4;
    if (source.kind == OperandKind::Special || (source.isImmediate() && needsRegisters)) {
      source = inRegisters(builder, source, type);
    }
  }
  if (instruction.src[0].isMemory()) trimAddress(instruction, config);
  if (!splitFixedLoad(builder, instruction)) builder.append(instruction);
}

void addFreshEntry(Function& function) {
  const BlockId start = function.addBlock();
  std::swap(function.blocks[kEntry], function.blocks[start]);
  for (Block& block : function.blocks) {
    std::ranges::replace(block.successors(), kEntry, start);
  }
  Builder(function).jump(start);
}

}  // namespace

void normalise(Function& function, const Config& config) {
  Builder builder(function);
  for (BlockId id = 0; id < function.blockCount(); ++id) {
    builder.setBlock(id);
    for (const Instruction& instruction : std::exchange(function.blocks[id].instructions, {})) {
      appendNormalised(builder, instruction, config);
    }
  }
  addFreshEntry(function);
}

}  // namespace warploom::toolchain::ir
