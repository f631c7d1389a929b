#include "toolchain/expand/warp.hpp"

#include "toolchain/expand/bits.hpp"

namespace warploom::toolchain::expand {
namespace {

using ir::Operand;
using isa::Compare;
using isa::Logic;
using isa::Opcode;

constexpr unsigned kMaskLanes = 32;

Operand equalsLast(Emitter& emit, const Scalar& value, const Scalar& lanes) {
  return emit.compare(Compare::Eq, fromLane(emit, value, highestSetBit(emit, lanes)), value);
}

}  // namespace

Scalar laneInMask(Emitter& emit) {
  return emit.bitAnd(ir::special(isa::Special::Lane), kMaskLanes - 1);
}

Scalar fromLane(Emitter& emit, const Scalar& value, const Scalar& lane) {
  const auto fetch = [&](const Operand& word) {
    return emit.compute(Opcode::Shfl, {word, lane.low, ir::immediate(kMaskLanes - 1)});
  };
  const Operand low = fetch(value.low);
  return value.isWide() ? Scalar(low, fetch(value.high)) : Scalar(low);
}

Operand ballot(Emitter& emit, const Operand& condition) {
  return emit.compute(Opcode::Vote, {condition});
}

Scalar activeAmong(Emitter& emit, const Scalar& members) {
  return emit.bitAnd(ballot(emit, ir::immediate(1)), members);
}

Operand vote(Emitter& emit, Logic logic, const Operand& condition, const Scalar& members) {
  if (members.low == ir::immediate(~0U)) {
    const Operand result = emit.newPredicate();
    emit.append({.opcode = Opcode::Vote,
                 .dst = {Operand{}, result},
                 .src = {condition},
                 .modifiers = {.logic = logic}});
    return result;
  }
  const auto noMember = [&](const Operand& holds) {
    return emit.compare(Compare::Eq, emit.bitAnd(ballot(emit, holds), members), 0);
  };
  if (logic == Logic::Or) return inverse(noMember(condition));
  const Operand all = noMember(inverse(condition));
  return logic == Logic::And ? all : emit.combine(Logic::Or, all, noMember(condition));
}

// One trip for each distinct value in the warp. Every lane makes every trip, so none diverges.
Scalar membersAlike(Emitter& emit, const Scalar& value, const Scalar& members) {
  const Scalar pending = emit.variable(ballot(emit, ir::immediate(1)));
  const Scalar alike = emit.variable(0);
  emit.repeatWhile([&] {
    const Operand equal = equalsLast(emit, value, pending);
    const Operand group = ballot(emit, equal);
    emit.assign(alike, emit.select(equal, group, alike));
    emit.assign(pending, emit.bitAnd(pending, emit.bitNot(group)));
    return vote(emit, Logic::Or, emit.compare(Compare::Ne, pending, 0));
  });
  return emit.bitAnd(alike, members);
}

Operand allAlike(Emitter& emit, const Scalar& value, const Scalar& members) {
  const Scalar active = activeAmong(emit, members);
  return vote(emit, Logic::And, equalsLast(emit, value, active), active);
}

// A scan by pointer jumping, which needs no pattern in the mask: each lane takes in what the
// member before it has gathered, and then looks as far back as that one did.
Scalar reduceMembers(Emitter& emit, const Scalar& value, const Scalar& members,
                     const Combine& combine) {
  const Scalar active = activeAmong(emit, members);
  const Scalar below = emit.bitNot(emit.shiftLeft(~0U, laneInMask(emit)));
  Scalar earlier = highestSetBit(emit, emit.bitAnd(active, below));
  Scalar gathered = value;
  for (unsigned reach = 1; reach < kMaskLanes; reach *= 2) {
    const Operand exists = emit.compare(Compare::Ge, earlier, 0, Sign::Signed);
    gathered = emit.select(exists, combine(gathered, fromLane(emit, gathered, earlier)), gathered);
    earlier = emit.select(exists, fromLane(emit, earlier, earlier), earlier);
  }
  return fromLane(emit, gathered, highestSetBit(emit, active));
}

}  // namespace warploom::toolchain::expand
