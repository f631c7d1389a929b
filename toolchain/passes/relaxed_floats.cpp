// GLSL lets a compiler ignore infinities, NaNs and the sign of zero, and fuse what it likes.
#include <bit>

#include "toolchain/analysis/definitions.hpp"
#include "toolchain/passes/shader_passes.hpp"

namespace warploom::toolchain::ir {
namespace {

using enum isa::Opcode;

constexpr Operand kMinusZero = immediate(0x8000'0000);

bool is(const Operand& operand, float value) {
  return operand.isImmediate() && operand.isPlain() && std::bit_cast<float>(operand.bits) == value;
}

bool isOrdinary(const Instruction& instruction, isa::Opcode opcode) {
  return instruction.opcode == opcode && instruction.modifiers.rounding == isa::Rounding::Nearest;
}

void become(Instruction& instruction, isa::Opcode opcode, const std::array<Operand, 3>& sources) {
  instruction.modifiers.flush |= instruction.opcode == Fmad;
  if (opcode == Fmad) instruction.modifiers.flush = false;
  if (opcode == Mov) instruction.modifiers = {};
  instruction.opcode = opcode;
  instruction.src = sources;
}

// A change of sign stays as a sum with -0, which its users can absorb.
bool passOn(Instruction& instruction, const Operand& value) {
  const Instruction before = instruction;
  if (value.isPlain() && !instruction.modifiers.saturate) {
    become(instruction, Mov, {value});
  } else {
    become(instruction, Fadd, {value, kMinusZero});
  }
  return instruction.opcode != before.opcode || instruction.src != before.src;
}

bool relaxWithFactor(Instruction& instruction, const Operand& a, const Operand& factor) {
  const bool adds = instruction.opcode != Fmul;
  const Operand term = adds ? instruction.src[2] : immediate(0);
  if (is(factor, 0)) return passOn(instruction, term);
  if (!is(factor, 1) && !is(factor, -1)) return false;
  const Operand product = is(factor, 1) ? a : negated(a);
  if (!adds) return passOn(instruction, product);
  become(instruction, Fadd, {product, term});
  return true;
}

bool relaxClamp(Instruction& outer, const Definitions& definitions) {
  const auto isBound = [](const Instruction& bound) {
    return is(bound.src[1], bound.opcode == Fmin ? 1 : 0);
  };
  if (!isBound(outer) || !outer.src[0].isRegister() || !outer.src[0].isPlain()) return false;
  const Instruction* inner =
      definitions.of(outer.src[0].value(), outer.opcode == Fmin ? Fmax : Fmin);
  if (inner == nullptr || !isBound(*inner)) return false;
  become(outer, Fadd, {inner->src[0], kMinusZero});
  outer.modifiers.saturate = true;
  return true;
}

bool relax(Instruction& instruction, const Definitions& definitions) {
  const auto [a, b, c] = instruction.src;
  if (instruction.opcode == Fmin || instruction.opcode == Fmax) {
    if (a.isImmediate()) instruction.src = {b, a};
    return relaxClamp(instruction, definitions);
  }
  if (isOrdinary(instruction, Fadd)) {
    return (is(b, 0) && passOn(instruction, a)) || (is(a, 0) && passOn(instruction, b));
  }
  // A front end adds -0 to a product that must stay as it is.
  const bool isMultiplyAdd =
      (isOrdinary(instruction, Fmad) || isOrdinary(instruction, Ffma)) && c != kMinusZero;
  if (!isMultiplyAdd && !isOrdinary(instruction, Fmul)) return false;
  if (relaxWithFactor(instruction, a, b) || relaxWithFactor(instruction, b, a)) return true;
  if (!isMultiplyAdd || !is(c, 0)) return false;
  become(instruction, Fmul, {a, b});
  return true;
}

}  // namespace

bool relaxFloats(Function& function) {
  const Definitions definitions(function);
  bool hasChanged = false;
  for (Block& block : function.blocks) {
    for (Instruction& instruction : block.instructions)
      hasChanged |= relax(instruction, definitions);
  }
  return hasChanged;
}

// A product that something else needs too would keep its factors in registers for nothing.
void contractProducts(Function& function, const Config& config) {
  const Definitions definitions(function);
  std::vector<unsigned> usesInSums(function.valueCount());
  for (BlockId id = 0; id < function.blockCount(); ++id) {
    std::vector<Instruction>& instructions = function.blocks[id].instructions;
    for (const Instruction& sum : instructions) {
      if (!isOrdinary(sum, Fadd)) continue;
      sum.forEachUse([&](Value value) { usesInSums[value] += definitions.block(value) == id; });
    }
    const auto productIn = [&](const Operand& term) -> const Instruction* {
      if (!term.isRegister() || term.absolute) return nullptr;
      const Instruction* maker = definitions.of(term.value());
      const bool fits = maker != nullptr && isOrdinary(*maker, Fmul) && !maker->modifiers.saturate;
      return fits && usesInSums[term.value()] == definitions.uses(term.value()) ? maker : nullptr;
    };
    for (Instruction& sum : instructions) {
      if (!isOrdinary(sum, Fadd)) continue;
      const unsigned side = productIn(sum.src[1]) != nullptr ? 1 : 0;
      const Instruction* product = productIn(sum.src[side]);
      if (product == nullptr) continue;
      std::array sources{product->src[0], product->src[1], sum.src[1 - side]};
      Operand& factor = sources[sources[0].isImmediate() ? 1 : 0];
      if (sum.src[side].negate) factor = negated(factor);
      become(sum, config.features.fusedMultiplyAdd ? Ffma : Fmad, sources);
    }
  }
}

}  // namespace warploom::toolchain::ir
