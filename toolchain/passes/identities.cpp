// Integer and predicate algebra. Floats are left alone: almost nothing holds for all of them.
#include <bit>

#include "toolchain/passes/simplifier.hpp"

namespace warploom::toolchain::ir {
namespace {

using enum isa::Opcode;
using isa::Compare;
using isa::Logic;
using isa::Type;
using Rewrite = std::optional<Operand>;

constexpr Operand kZero = immediate(0);
constexpr Operand kTrue = immediate(1);
constexpr Operand kOnes = immediate(~0U);

bool commutes(isa::Opcode opcode) {
  switch (opcode) {
    case Iadd:
    case Imad:
    case Imad24:
    case Imin:
    case Imax:
    case And:
    case Or:
    case Xor:
    case Plop: return true;
    default: return false;
  }
}

// Immediates go last, and equal computations come to look alike.
bool outOfOrder(const Operand& a, const Operand& b) {
  return !b.isImmediate() && (a.isImmediate() || a.value() > b.value());
}

// The x of an operand that is x combined with `constant`, negated like the operand.
Rewrite unwrap(const Simplifier& simplifier, const Operand& operand, isa::Opcode opcode,
               const Operand& constant) {
  const Instruction* inner = simplifier.madeBy(operand, opcode);
  if (inner == nullptr || inner->src[1] != constant) return std::nullopt;
  return operand.negate ? negated(inner->src[0]) : inner->src[0];
}

const Instruction* withImmediate(const Simplifier& simplifier, const Operand& operand,
                                 isa::Opcode opcode) {
  const Instruction* inner = simplifier.madeBy(operand, opcode);
  return inner != nullptr && !operand.negate && inner->src[1].isImmediate() ? inner : nullptr;
}

// Constant terms move outwards, where they meet each other or become an address's offset.
Rewrite reassociate(Simplifier& simplifier, const Operand& a, const Operand& b) {
  const Instruction* inner = withImmediate(simplifier, a, Iadd);
  if (inner == nullptr || !simplifier.isPrivate(a)) return std::nullopt;
  if (b.isImmediate()) {
    return simplifier.compute(Iadd, {inner->src[0], immediate(inner->src[1].bits + b.bits)});
  }
  return simplifier.compute(Iadd, {simplifier.compute(Iadd, {inner->src[0], b}), inner->src[1]});
}

// Here the constant costs nothing in the end, so it moves even from another block or a shared term.
Rewrite reassociateAddress(Simplifier& simplifier, const Instruction& sum) {
  if (sum.src[1].isImmediate() || !simplifier.isAddress(sum.dst[0], 0)) return std::nullopt;
  for (unsigned side = 0; side < 2; ++side) {
    const Instruction* inner = withImmediate(simplifier, sum.src[side], Iadd);
    if (inner == nullptr || !simplifier.isAddress(sum.src[side], 1)) continue;
    const Operand rest = simplifier.compute(Iadd, {inner->src[0], sum.src[1 - side]});
    return simplifier.compute(Iadd, {rest, inner->src[1]});
  }
  return std::nullopt;
}

Rewrite add(Simplifier& simplifier, const Operand& a, const Operand& b) {
  if (b == kZero && !a.negate) return a;
  if (a == negated(b)) return kZero;
  if (const Rewrite x = unwrap(simplifier, a, Iadd, kZero))
    return simplifier.compute(Iadd, {*x, b});
  if (const Rewrite x = unwrap(simplifier, b, Iadd, kZero))
    return simplifier.compute(Iadd, {a, *x});
  if (const Rewrite moved = reassociate(simplifier, a, b)) return moved;
  return reassociate(simplifier, b, a);
}

// The carry out is unused. Inverted bits are the negative less one.
Rewrite addWithCarry(Simplifier& simplifier, const Operand& a, const Operand& b,
                     const Operand& carry) {
  if (!carry.isImmediate()) return std::nullopt;
  const std::uint32_t rest = carry.bits - (a.negate ? 1 : 0) - (b.negate ? 1 : 0);
  if (rest != 0 && !a.isImmediate() && !b.isImmediate()) return std::nullopt;
  if (a.isImmediate()) return simplifier.compute(Iadd, {b, immediate(a.bits + rest)});
  return simplifier.compute(Iadd, {a, b.isImmediate() ? immediate(b.bits + rest) : b});
}

Rewrite multiply(Simplifier& simplifier, const Instruction& instruction) {
  const auto& [a, b, c] = instruction.src;
  const isa::Modifiers& modifiers = instruction.modifiers;
  const auto plusC = [&](const Operand& term) { return simplifier.compute(Iadd, {term, c}); };
  if (b == kZero) return c;
  if (a.isImmediate() && b.isImmediate())
    return plusC(simplifier.compute(Imad, {a, b, kZero}, modifiers));
  if (!modifiers.high && modifiers.type != Type::U32) return simplifier.compute(Imad, {a, b, c});
  // The upper word of a sign-extended factor is 0 or -1.
  const auto isSign = [&](const Operand& factor) {
    return simplifier.range(factor).within({-1, 0});
  };
  if (!modifiers.high && (isSign(a) || isSign(b)))
    return plusC(negated(simplifier.compute(And, {a, b})));
  if (!b.isImmediate()) return std::nullopt;
  if (!std::has_single_bit(b.bits)) return std::nullopt;
  const auto power = static_cast<unsigned>(std::countr_zero(b.bits));
  if (!modifiers.high) return plusC(simplifier.compute(Shl, {a, immediate(power)}));
  if (power == 31 && modifiers.type == Type::S32) return std::nullopt;
  return plusC(simplifier.compute(Shr, {a, immediate(32 - power)}, {.type = modifiers.type}));
}

Rewrite multiplyHalves(const Simplifier& simplifier, const Instruction& instruction) {
  const auto isZero = [&](const Operand& word, bool high) {
    return (simplifier.range(word).possibleBits() & (high ? 0xffff'0000 : 0xffff)) == 0;
  };
  const auto& [a, b, c] = instruction.src;
  if (isZero(a, instruction.modifiers.highA) || isZero(b, instruction.modifiers.highB)) return c;
  return std::nullopt;
}

Rewrite bitwise(Simplifier& simplifier, isa::Opcode opcode, const Operand& a, const Operand& b) {
  if (const Rewrite x = unwrap(simplifier, a, Xor, kOnes)) {
    return simplifier.compute(opcode, {negated(*x), b});
  }
  if (const Rewrite x = unwrap(simplifier, b, Xor, kOnes)) {
    return simplifier.compute(opcode, {a, negated(*x)});
  }
  if (a == b && opcode == Xor) return kZero;
  if (a == b && !a.negate) return a;
  if (!b.isImmediate()) return std::nullopt;
  if (opcode == Or && b == kOnes) return kOnes;
  if (a.negate) {
    if (opcode == Xor) return simplifier.compute(Xor, {negated(a), immediate(~b.bits)});
    if (b != (opcode == And ? kOnes : kZero)) return std::nullopt;
    return simplifier.compute(Xor, {negated(a), kOnes});
  }
  if (opcode == And ? (simplifier.range(a).possibleBits() & ~b.bits) == 0 : b == kZero) return a;
  if (const Instruction* inner = withImmediate(simplifier, a, opcode)) {
    return simplifier.compute(opcode,
                              {inner->src[0], simplifier.compute(opcode, {inner->src[1], b})});
  }
  return std::nullopt;
}

Rewrite shift(Simplifier& simplifier, const Instruction& instruction) {
  const Operand& a = instruction.src[0];
  const Operand& count = instruction.src[1];
  const bool arithmetic = instruction.modifiers.type == Type::S32;
  if (count == kZero || a == kZero) return a;
  if (arithmetic && simplifier.range(a).isNatural()) return simplifier.compute(Shr, {a, count});
  if (!count.isImmediate()) return std::nullopt;
  if (count.bits >= 32) {
    return arithmetic ? simplifier.compute(Shr, {a, immediate(31)}, instruction.modifiers) : kZero;
  }
  if (const Instruction* inner = withImmediate(simplifier, a, instruction.opcode);
      inner != nullptr && inner->modifiers == instruction.modifiers) {
    return simplifier.compute(instruction.opcode,
                              {inner->src[0], immediate(inner->src[1].bits + count.bits)},
                              instruction.modifiers);
  }
  const Instruction* sum = withImmediate(simplifier, a, Iadd);
  if (instruction.opcode == Shl && sum != nullptr && !sum->src[0].negate &&
      simplifier.isPrivate(a)) {
    return simplifier.compute(Iadd, {simplifier.compute(Shl, {sum->src[0], count}),
                                     immediate(sum->src[1].bits << count.bits)});
  }
  return std::nullopt;
}

std::optional<bool> decide(Compare compare, const Range& a, const Range& b) {
  const auto opposite = [](std::optional<bool> holds) {
    return holds ? std::optional(!*holds) : std::nullopt;
  };
  switch (compare) {
    case Compare::Eq: return a.high < b.low || b.high < a.low ? std::optional(false) : std::nullopt;
    case Compare::Ne: return opposite(decide(Compare::Eq, a, b));
    case Compare::Lt:
      if (a.high < b.low) return true;
      return a.low >= b.high ? std::optional(false) : std::nullopt;
    case Compare::Gt: return decide(Compare::Lt, b, a);
    case Compare::Ge: return opposite(decide(Compare::Lt, a, b));
    case Compare::Le: return opposite(decide(Compare::Lt, b, a));
    default: return std::nullopt;
  }
}

Rewrite compare(Simplifier& simplifier, const Instruction& instruction) {
  const auto& [a, b, c] = instruction.src;
  const isa::Modifiers& modifiers = instruction.modifiers;
  const auto withC = [&](const Operand& outcome) {
    return simplifier.compute(Plop, {outcome, c}, {.logic = modifiers.logic});
  };
  const Range rangeA = simplifier.range(a);
  const Range rangeB = simplifier.range(b);
  if (modifiers.type == Type::S32 || (rangeA.isNatural() && rangeB.isNatural())) {
    if (const auto holds = decide(modifiers.compare, rangeA, rangeB)) {
      return withC(*holds ? kTrue : kZero);
    }
  }
  // A predicate that was made a word and is now tested again.
  const Instruction* choice = withImmediate(simplifier, a, Sel);
  if (choice == nullptr || !choice->src[0].isImmediate() || !b.isImmediate()) return std::nullopt;
  const isa::Modifiers alone{.type = modifiers.type, .compare = modifiers.compare};
  const Operand whenTrue = simplifier.compute(Isetp, {choice->src[0], b, kTrue}, alone);
  const Operand whenFalse = simplifier.compute(Isetp, {choice->src[1], b, kTrue}, alone);
  if (whenTrue == whenFalse) return withC(whenTrue);
  return withC(whenTrue == kTrue ? choice->src[2] : negated(choice->src[2]));
}

Rewrite predicateLogic(Logic logic, const Operand& a, const Operand& b) {
  if (a == b) return logic == Logic::Xor ? kZero : a;
  if (a == negated(b)) return logic == Logic::And ? kZero : kTrue;
  if (!b.isImmediate()) return std::nullopt;
  if (logic == Logic::Xor) return b == kTrue ? negated(a) : a;
  return (b == kTrue) == (logic == Logic::And) ? a : b;
}

Rewrite select(Simplifier& simplifier, const Operand& a, const Operand& b, const Operand& c) {
  if (c.isImmediate()) return c == kTrue ? a : b;
  if (a == b) return a;
  if (c.negate) return simplifier.compute(Sel, {b, a, negated(c)});
  return std::nullopt;
}

// Between integers, nothing happens to a value that both types can hold.
Rewrite convert(const Simplifier& simplifier, const Instruction& instruction) {
  const Operand& a = instruction.src[0];
  const auto holds = [&](Type type) {
    const Range range = simplifier.range(a);
    if (type == Type::U32 && instruction.modifiers.saturate) return range.isNatural();
    return type <= Type::S16 && range.within(rangeOf(type));
  };
  if (a.isPlain() && holds(instruction.modifiers.type) && holds(instruction.modifiers.sourceType)) {
    return a;
  }
  return std::nullopt;
}

}  // namespace

Rewrite applyIdentities(Simplifier& simplifier, const Instruction& instruction) {
  const auto& [a, b, c] = instruction.src;
  if (instruction.opcode == Iadd) {
    if (const Rewrite moved = reassociateAddress(simplifier, instruction)) return moved;
  }
  if (commutes(instruction.opcode) && outOfOrder(a, b)) {
    return simplifier.compute(instruction.opcode, {b, a, c}, instruction.modifiers);
  }
  switch (instruction.opcode) {
    case Sel: return select(simplifier, a, b, c);
    case Iadd: return add(simplifier, a, b);
    case Iaddc: return addWithCarry(simplifier, a, b, c);
    case Imad: return multiply(simplifier, instruction);
    case Imad16: return multiplyHalves(simplifier, instruction);
    case Imin:
    case Imax: return a == b ? Rewrite(a) : std::nullopt;
    case And:
    case Or:
    case Xor: return bitwise(simplifier, instruction.opcode, a, b);
    case Shl:
    case Shr: return shift(simplifier, instruction);
    case Isetp: return compare(simplifier, instruction);
    case Plop: return predicateLogic(instruction.modifiers.logic, a, b);
    case Cvt: return convert(simplifier, instruction);
    default: return std::nullopt;
  }
}

}  // namespace warploom::toolchain::ir
