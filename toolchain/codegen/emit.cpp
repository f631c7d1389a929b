#include <algorithm>

#include "tlm/isa/encoding.hpp"
#include "toolchain/codegen/codegen.hpp"

namespace warploom::toolchain::ir {
namespace {

using isa::Opcode;
using isa::OperandKind;
using isa::Slot;
using Kind = Terminator::Kind;

isa::Operand machineOperand(const Operand& operand, Slot slot) {
  if (slot == Slot::None) return {};
  if (slot == Slot::Predicate) {
    if (operand.isPredicate()) return isa::predicate(operand.value(), operand.negate);
    return isa::predicate(isa::kTruePredicate, operand == immediate(0));
  }
  isa::Operand machine{.kind = operand.kind,
                       .negate = operand.negate,
                       .absolute = operand.absolute,
                       .value = operand.bits};
  if (operand.isNone() || (operand.isImmediate() && operand.bits == 0 && slot != Slot::Literal)) {
    machine.kind = OperandKind::Register;
  }
  if (machine.kind == OperandKind::Register || machine.isMemory()) {
    machine.index = operand.width != 0 ? operand.value() : isa::kZeroRegister;
  }
  return machine;
}

isa::Instruction machineInstruction(Instruction instruction) {
  if (instruction.opcode == Opcode::Mov && instruction.dst[0].isPredicate()) {
    instruction.opcode = Opcode::Plop;
    instruction.src[1] = immediate(1);
  }
  const isa::OpcodeInfo& info = isa::info(instruction.opcode);
  isa::Instruction machine{.opcode = instruction.opcode,
                           .modifiers = instruction.modifiers,
                           .guard = machineOperand(instruction.guard, Slot::Predicate)};
  for (unsigned position = 0; position < machine.dst.size(); ++position) {
    machine.dst[position] = machineOperand(instruction.dst[position], info.dst[position]);
  }
  for (unsigned position = 0; position < machine.src.size(); ++position) {
    machine.src[position] = machineOperand(instruction.src[position], info.src[position]);
  }
  return machine;
}

// A target has the same length wherever it lies.
void overwrite(Kernel& kernel, isa::Pc pc, const isa::Instruction& instruction) {
  std::vector<std::uint64_t> words;
  isa::encode(instruction, words);
  std::ranges::copy(words, kernel.code.begin() + pc);
}

struct CallSite {
  isa::Pc pc;
  RoutineId callee;
};

class Emitter {
 public:
  Emitter(const Function& function, Kernel& kernel, std::vector<CallSite>& calls)
      : function_(function), kernel_(kernel), calls_(calls), marks_(findReconvergence(function)) {}

  void run() {
    for (BlockId id = 0; id < function_.blockCount(); ++id) {
      starts_.push_back(here());
      if (isBareEnd(id)) continue;
      for (const Instruction& instruction : function_.blocks[id].instructions) {
        if (instruction.opcode == Opcode::Call) calls_.push_back({here(), instruction.src[0].bits});
        emit(machineInstruction(instruction), instruction.line);
      }
      emitTerminator(id);
    }
    if (kernel_.code.size() >= isa::kNoPc) {
      throw CompileError("kernel " + function_.name + " is longer than the " +
                         std::to_string(isa::kNoPc - 1) + " words that the machine can address");
    }
    for (const Branch& branch : branches_) {
      const isa::Pc mark = branch.mark == kNoBlock ? isa::kNoPc : starts_[branch.mark];
      overwrite(kernel_, branch.pc, branchTo(branch.guard, starts_[branch.target], mark));
    }
  }

 private:
  struct Branch {
    isa::Pc pc;
    Operand guard;
    BlockId target;
    BlockId mark;
  };

  static isa::Instruction branchTo(const Operand& guard, isa::Pc target, isa::Pc mark) {
    return {.opcode = Opcode::Bra,
            .src = {isa::target(target), isa::target(mark)},
            .guard = machineOperand(guard, Slot::Predicate)};
  }

  [[nodiscard]] isa::Pc here() const { return static_cast<isa::Pc>(kernel_.code.size()); }

  // Such a block is not laid out: whoever would go there ends on the spot.
  [[nodiscard]] bool isBareEnd(BlockId id) const {
    const Block& block = function_.blocks[id];
    return id != kEntry && block.instructions.empty() && block.successors().empty();
  }

  [[nodiscard]] BlockId following(BlockId id) const {
    do ++id;
    while (id < function_.blockCount() && isBareEnd(id));
    return id;
  }

  void emitTerminator(BlockId id) {
    const Terminator& end = function_.blocks[id].terminator;
    const BlockId next = following(id);
    if (end.targetCount() == 0) {
      emitEnd(end, {});
      return;
    }
    BlockId rest = end.targets[0];
    if (end.kind == Kind::Branch) {
      // The guarded half is best spent on the side that cannot be reached by falling through.
      const bool inverts =
          end.targets[0] == next || (isBareEnd(end.targets[0]) && end.targets[1] != next);
      const BlockId taken = end.targets[inverts ? 1 : 0];
      rest = end.targets[inverts ? 0 : 1];
      goTo(taken, inverts ? negated(end.condition) : end.condition,
           isBareEnd(rest) ? taken : marks_[id], end.line);
    }
    if (rest != next) goTo(rest, {}, kNoBlock, end.line);
  }

  void goTo(BlockId target, const Operand& guard, BlockId mark, unsigned line) {
    if (isBareEnd(target)) {
      emitEnd(function_.blocks[target].terminator, guard);
      return;
    }
    branches_.push_back({here(), guard, target, mark});
    emit(branchTo(guard, 0, 0), line);
  }

  void emitEnd(const Terminator& end, const Operand& guard) {
    Opcode opcode = end.kind == Kind::Return ? Opcode::Ret : Opcode::Exit;
    if (end.kind == Kind::Trap) opcode = Opcode::Trap;
    if (end.cause != TrapCause::Program) kernel_.trapCauses[here()] = end.cause;
    emit(machineInstruction({.opcode = opcode, .guard = guard}), end.line);
  }

  void emit(const isa::Instruction& instruction, unsigned line) {
    isa::encode(instruction, kernel_.code);
    kernel_.sourceLines.resize(kernel_.code.size(), line);
    if (const auto feature = isa::featureOf(instruction)) {
      kernel_.features.set(static_cast<std::size_t>(*feature));
    }
  }

  const Function& function_;
  Kernel& kernel_;
  std::vector<CallSite>& calls_;
  std::vector<BlockId> marks_;
  std::vector<isa::Pc> starts_;
  std::vector<Branch> branches_;
};

}  // namespace

void emitCode(const Program& program, const std::vector<RoutineId>& order, Kernel& kernel) {
  std::vector<isa::Pc> starts(program.routines.size());
  std::vector<CallSite> calls;
  for (const RoutineId id : order) {
    const auto features = kernel.features;
    starts[id] = static_cast<isa::Pc>(kernel.code.size());
    Emitter(program.routines[id].function, kernel, calls).run();
    if (program.routines[id].isService) kernel.features = features;
  }
  for (const auto& [pc, callee] : calls) {
    overwrite(kernel, pc, {.opcode = Opcode::Call, .src = {isa::target(starts[callee])}});
  }
}

}  // namespace warploom::toolchain::ir
