#include "toolchain/spirv/control_flow.hpp"

namespace warploom::toolchain::spirv {
namespace {

constexpr Id kEnd = 0;
constexpr std::uint32_t kTripsOnceDiscarded = 256;

Words newVariables(Maths& emit, unsigned count) {
  Words words(count);
  for (Operand& word : words) word = emit.newWord();
  return words;
}

void assign(Maths& emit, const Words& variables, const Words& value) {
  for (std::size_t word = 0; word < value.size(); ++word) emit.copy(variables[word], value[word]);
}

}  // namespace

ControlFlow::ControlFlow(const Module& module, Maths& emit, Values& values, Discarding& discarding,
                         std::span<const Instruction> function)
    : emit_(emit),
      values_(values),
      discarding_(discarding),
      result_(newVariables(emit, module.type(function[0].type).words)) {
  for (const Instruction& phi : function) {
    if (phi.op != SpvOpPhi) continue;
    const Words& variables = phis_[phi.result] = newVariables(emit, module.type(phi.type).words);
    for (std::size_t input = 0; input < phi.operands.size(); input += 2) {
      phiInputs_.emplace(phi.operands[input + 1], Assignment{variables, phi.operands[input]});
    }
  }
}

ControlFlow::Block& ControlFlow::blockOf(Id label) {
  Block& block = blocks_[label];
  if (block.start == ir::kNoBlock) block = {emit_.addBlock(), escape_};
  return block;
}

ir::BlockId ControlFlow::edgeTo(Id label) {
  const Block& target = blockOf(label);
  if (target.loopEnd == 0 || !discarding_.isPossible) return target.start;
  const ir::BlockId from = emit_.block();
  const ir::BlockId edge = emit_.addBlock();
  emit_.setBlock(edge);
  emit_.assign(discarding_.trips, emit_.add(discarding_.trips, discarding_.isDiscarded));
  emit_.branch(emit_.compare(isa::Compare::Lt, discarding_.trips, kTripsOnceDiscarded),
               target.start, blockOf(target.loopEnd).start);
  emit_.setBlock(from);
  return edge;
}

void ControlFlow::enterConstruct(const Instruction& merge) {
  const Id end = merge.operands[0];
  blockOf(end);
  if (merge.op == SpvOpLoopMerge) {
    blockOf(label_).loopEnd = end;
    escape_ = {end, true};
    blockOf(merge.operands[1]);
  } else if (!escape_.leavesLoop) {
    escape_ = {end, false};
  }
}

void ControlFlow::assignPhis() {
  for (auto [input, end] = phiInputs_.equal_range(label_); input != end; ++input) {
    assign(emit_, input->second.variables, values_.of(input->second.value));
  }
}

void ControlFlow::branchOnCases(const Instruction& instruction) {
  const std::vector<std::uint32_t>& operands = instruction.operands;
  const Operand selector = values_.of(operands[0])[0];
  for (std::size_t index = 2; index < operands.size(); index += 2) {
    const ir::BlockId taken = edgeTo(operands[index + 1]);
    const ir::BlockId next = emit_.addBlock();
    emit_.branch(emit_.compare(isa::Compare::Eq, selector, operands[index]), taken, next);
    emit_.setBlock(next);
  }
  emit_.jump(edgeTo(operands[1]));
}

void ControlFlow::discard() {
  discarding_.isPossible = true;
  emit_.assign(discarding_.isDiscarded, 1);
  if (escape_.leavesLoop) emit_.assign(discarding_.trips, kTripsOnceDiscarded);
  emit_.jump(blockOf(escape_.label).start);
}

bool ControlFlow::translate(const Instruction& instruction) {
  const std::vector<std::uint32_t>& operands = instruction.operands;
  switch (instruction.op) {
    case SpvOpLabel: {
      const Block& block = blockOf(instruction.result);
      if (label_ == 0) emit_.jump(block.start);
      label_ = instruction.result;
      escape_ = block.escape;
      emit_.setBlock(block.start);
      break;
    }
    case SpvOpPhi: {
      Words value = phis_.at(instruction.result);
      for (Operand& word : value) word = emit_.variable(word).low;
      values_.set(instruction.result, value);
      break;
    }
    case SpvOpSelectionMerge:
    case SpvOpLoopMerge: enterConstruct(instruction); break;
    case SpvOpBranch:
      assignPhis();
      emit_.jump(edgeTo(operands[0]));
      break;
    case SpvOpBranchConditional: {
      assignPhis();
      const std::array targets{edgeTo(operands[1]), edgeTo(operands[2])};
      emit_.branch(emit_.isTrue(values_.of(operands[0])[0]), targets[0], targets[1]);
      break;
    }
    case SpvOpSwitch:
      assignPhis();
      branchOnCases(instruction);
      break;
    case SpvOpKill:
    case SpvOpTerminateInvocation: discard(); break;
    case SpvOpReturnValue: assign(emit_, result_, values_.of(operands[0])); [[fallthrough]];
    case SpvOpReturn:
    case SpvOpUnreachable: emit_.jump(blockOf(kEnd).start); break;
    default: return false;
  }
  return true;
}

Words ControlFlow::finish() {
  emit_.setBlock(blockOf(kEnd).start);
  return result_;
}

}  // namespace warploom::toolchain::spirv
