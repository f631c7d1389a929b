// Comparisons and logic.
#include <limits>

#include "toolchain/spirv/operation.hpp"

namespace warploom::toolchain::spirv {
namespace {

using enum isa::Compare;
using isa::Logic;

struct Comparison {
  SpvOp op;
  isa::Compare how;
  isa::Type type;
};

constexpr isa::Type kFloat = isa::Type::F32;
constexpr isa::Type kInt = isa::Type::S32;
constexpr isa::Type kUint = isa::Type::U32;

// clang-format off
constexpr Comparison kComparisons[] = {
    {SpvOpFOrdEqual, Eq, kFloat},       {SpvOpFUnordNotEqual, NeU, kFloat},
    {SpvOpFOrdNotEqual, Ne, kFloat},
    {SpvOpFOrdLessThan, Lt, kFloat},    {SpvOpFOrdLessThanEqual, Le, kFloat},
    {SpvOpFOrdGreaterThan, Gt, kFloat}, {SpvOpFOrdGreaterThanEqual, Ge, kFloat},
    {SpvOpIEqual, Eq, kUint},           {SpvOpINotEqual, Ne, kUint},
    {SpvOpLogicalEqual, Eq, kUint},     {SpvOpLogicalNotEqual, Ne, kUint},
    {SpvOpULessThan, Lt, kUint},        {SpvOpULessThanEqual, Le, kUint},
    {SpvOpUGreaterThan, Gt, kUint},     {SpvOpUGreaterThanEqual, Ge, kUint},
    {SpvOpSLessThan, Lt, kInt},         {SpvOpSLessThanEqual, Le, kInt},
    {SpvOpSGreaterThan, Gt, kInt},      {SpvOpSGreaterThanEqual, Ge, kInt},
};
// clang-format on

Result compare(Operation& in) {
  const Comparison* found = std::ranges::find(kComparisons, in.op(), &Comparison::op);
  if (found == std::end(kComparisons)) return std::nullopt;
  Maths& emit = in.emit;
  const expand::Sign sign = found->type == kInt ? expand::Sign::Signed : expand::Sign::Unsigned;
  return in.each([&](Operand a, Operand b) {
    return emit.toBool(found->type == kFloat ? emit.holds(found->how, a, b)
                                             : emit.compare(found->how, a, b, sign));
  });
}

Operand reduce(Maths& emit, Logic logic, const Words& words) {
  Operand outcome = emit.isTrue(words[0]);
  for (const Operand& word : std::span(words).subspan(1)) {
    outcome = emit.combine(logic, outcome, emit.isTrue(word));
  }
  return emit.toBool(outcome);
}

Words combine(Operation& in, Logic logic) {
  return in.each([&](Operand a, Operand b) { return reduce(in.emit, logic, {a, b}); });
}

}  // namespace

Result decide(Operation& in) {
  Maths& emit = in.emit;
  switch (in.op()) {
    case SpvOpLogicalAnd: return combine(in, Logic::And);
    case SpvOpLogicalOr: return combine(in, Logic::Or);
    case SpvOpLogicalNot:
      return in.each([&](Operand a) { return emit.toBool(ir::negated(emit.isTrue(a))); });
    case SpvOpAll: return Words{reduce(emit, Logic::And, in.value(0))};
    case SpvOpAny: return Words{reduce(emit, Logic::Or, in.value(0))};
    case SpvOpIsNan: return in.each([&](Operand a) { return emit.toBool(emit.holds(Nan, a, a)); });
    case SpvOpIsInf:
      return in.each([&](Operand a) {
        const Operand infinity = single(std::numeric_limits<float>::infinity());
        return emit.toBool(emit.holds(Eq, ir::absolute(a), infinity));
      });
    default: return compare(in);
  }
}

}  // namespace warploom::toolchain::spirv
