// What the threads of a warp or a block do together.
#include "toolchain/ptx/instructions/instruction_set.hpp"

namespace warploom::toolchain::ptx {
namespace {

using expand::Emitter;
using isa::Compare;
using isa::Logic;
using isa::Opcode;

ir::Operand ballot(Emitter& emit, const ir::Operand& condition) {
  return emit.compute(Opcode::Vote, {condition});
}

ir::Operand voteOfActive(Emitter& emit, Logic logic, const ir::Operand& condition) {
  const ir::Operand result = emit.newPredicate();
  emit.append({.opcode = Opcode::Vote,
               .dst = {ir::Operand{}, result},
               .src = {condition},
               .modifiers = {.logic = logic}});
  return result;
}

// Groups with different masks may vote in the same instruction.
ir::Operand voteOfMembers(Emitter& emit, Logic logic, const ir::Operand& condition,
                          const Scalar& members) {
  const auto noMember = [&](const ir::Operand& holds) {
    return emit.compare(Compare::Eq, emit.bitAnd(ballot(emit, holds), members), 0);
  };
  if (logic == Logic::Or) return expand::inverse(noMember(condition));
  const ir::Operand all = noMember(expand::inverse(condition));
  return logic == Logic::And ? all : emit.combine(Logic::Or, all, noMember(condition));
}

void vote(Instruction& in) {
  const bool hasMembers = in.take("sync");
  in.requireOperands(hasMembers ? 3 : 2);
  const ir::Operand condition = in.readPredicate(1);
  const Scalar members = hasMembers ? in.read(2, kB32) : ~0U;
  if (!in.type.isPredicate()) {
    in.requireOneOf({"ballot"}, ".ballot");
    return in.setResult(in.emit.bitAnd(ballot(in.emit, condition), members));
  }
  const auto logic =
      static_cast<Logic>(in.requireOneOf({"all", "any", "uni"}, ".all, .any or .uni"));
  in.setResult(members.low == ir::immediate(~0U)
                   ? voteOfActive(in.emit, logic, condition)
                   : voteOfMembers(in.emit, logic, condition, members));
}

void activeMask(Instruction& in) {
  in.setResult(ballot(in.emit, ir::immediate(1)));
}

void shuffle(Instruction& in) {
  const bool hasMembers = in.take("sync");
  in.requireOperands(hasMembers ? 5 : 4);
  if (hasMembers) in.read(4, kB32);
  const auto mode = static_cast<isa::Shuffle>(
      in.requireOneOf({"idx", "up", "down", "bfly"}, ".idx, .up, .down or .bfly"));
  const auto [value, lane, bounds] = in.sources<3>();
  const ir::Instruction exchange{.opcode = Opcode::Shfl,
                                 .dst = {in.emit.newWord(), in.emit.newPredicate()},
                                 .src = {value.low, lane.low, bounds.low},
                                 .modifiers = {.shuffle = mode}};
  in.emit.append(exchange);
  const auto [result, inRange] = in.destinations();
  in.write(result, exchange.dst[0], in.type);
  if (inRange != nullptr) in.write(*inRange, exchange.dst[1], kPred);
}

void waitAt(Emitter& emit, std::uint32_t barrier) {
  emit.append({.opcode = Opcode::Bar, .src = {ir::immediate(barrier)}});
}

// The machine names its barrier in the instruction, so one in a register is searched for.
void waitForBlock(Instruction& in, const Scalar& barrier) {
  Emitter& emit = in.emit;
  if (barrier.low.isImmediate()) {
    if (barrier.low.bits >= isa::kBarriers) in.reject({"there are only 16 barriers"});
    return waitAt(emit, barrier.low.bits);
  }
  for (std::uint32_t number = 0; number < isa::kBarriers; ++number) {
    emit.when(emit.compare(Compare::Eq, barrier, number), [&] { waitAt(emit, number); });
  }
}

void takeBarrierModifiers(Instruction& in, std::string_view operation, std::size_t operands) {
  in.take("cta");
  in.take("aligned");
  if (!in.take(operation)) in.unsupported();
  if (in.operandCount() == operands + 1)
    in.reject({"a barrier for part of a block is not supported"});
  in.requireOperands(operands);
}

void barrier(Instruction& in) {
  const bool ofWarp = in.take("warp");
  takeBarrierModifiers(in, "sync", 1);
  const Scalar operand = in.read(0, kU32);
  // A warp's lanes run in step already; only the order of their accesses is left to ensure.
  if (ofWarp) return in.emit.append({.opcode = Opcode::Fence});
  waitForBlock(in, operand);
}

// Through a word of shared memory: cleared, written by the threads that count, and read.
void reducingBarrier(Instruction& in) {
  Emitter& emit = in.emit;
  takeBarrierModifiers(in, "red", 3);
  const bool counts = !in.type.isPredicate();
  if (counts) in.requireOneOf({"popc"}, ".popc");
  const bool needsAll = !counts && in.requireOneOf({"and", "or"}, ".and or .or") == 0;
  const Scalar number = in.read(1, kU32);
  const ir::Operand condition = in.readPredicate(2);
  const auto offset =
      static_cast<std::int32_t>(in.translator.layout.scratchOffset(in.statement.line));
  const ir::Operand tally = emit.address(isa::OperandKind::Shared, {}, offset);

  emit.store(tally, ir::immediate(0), isa::Type::U32);
  waitForBlock(in, number);
  emit.when(needsAll ? expand::inverse(condition) : condition, [&] {
    emit.append({.opcode = counts ? Opcode::Atom : Opcode::St, .src = {tally, ir::immediate(1)}});
  });
  waitForBlock(in, number);
  const Scalar total = emit.load(tally, isa::Type::U32);
  waitForBlock(in, number);
  in.setResult(counts ? total : emit.compare(needsAll ? Compare::Eq : Compare::Ne, total, 0));
}

constexpr TypeSet kWord = setOf(Kind::Bits, 32);
constexpr TypeSet kReduced = setOf(Kind::Unsigned, 32) | kPredicate;

constexpr Form kForms[] = {
    {"vote", kWord | kPredicate, kVaries, vote},
    {"activemask", kWord, 1, activeMask},
    {"shfl", kWord, kVaries, shuffle},
    {"bar", kUntyped, kVaries, barrier},
    {"bar", kReduced, kVaries, reducingBarrier},
    {"barrier", kUntyped, kVaries, barrier},
    {"barrier", kReduced, kVaries, reducingBarrier},
};

}  // namespace

std::span<const Form> cooperationForms() {
  return kForms;
}

}  // namespace warploom::toolchain::ptx
