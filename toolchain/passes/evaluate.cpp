#include "toolchain/passes/evaluate.hpp"

#include "tlm/isa/lanes/float_environment.hpp"
#include "tlm/isa/lanes/lanes.hpp"
#include "tlm/isa/table.hpp"

namespace warploom::toolchain::ir {
namespace {

constexpr unsigned kLanes = 16;

struct alignas(64) RowPair {
  std::array<std::uint32_t, 2 * kLanes> words{};
};

isa::Operand anyOperand(isa::Slot slot) {
  if (slot == isa::Slot::None) return {};
  return slot == isa::Slot::Predicate ? isa::predicate(0) : isa::reg(0);
}

}  // namespace

Outcome evaluate(const Instruction& instruction, const std::array<std::uint64_t, 3>& sources) {
  const isa::OpcodeInfo& info = isa::info(instruction.opcode);
  isa::Instruction machine{.opcode = instruction.opcode,
                           .dst = {anyOperand(info.dst[0]), anyOperand(info.dst[1])},
                           .modifiers = instruction.modifiers};
  std::array<RowPair, 3> rows;
  RowPair result;
  isa::LaneOperands lanes{.result = result.words.data(), .mask = 1, .lanes = kLanes};
  for (unsigned position = 0; position < sources.size(); ++position) {
    const Operand& source = instruction.src[position];
    machine.src[position] = anyOperand(info.src[position]);
    machine.src[position].negate = source.negate;
    machine.src[position].absolute = source.absolute;
    rows[position].words[0] = static_cast<std::uint32_t>(sources[position]);
    rows[position].words[kLanes] = static_cast<std::uint32_t>(sources[position] >> 32);
    lanes.source[position] = rows[position].words.data();
    lanes.predicate[position] = (sources[position] != 0) != source.negate ? 1 : 0;
  }
  const isa::ScopedFloatEnvironment environment;
  isa::laneFunction(machine)(machine, lanes);
  return {result.words[0] | std::uint64_t{result.words[kLanes]} << 32,
          (lanes.predicateResult & 1) != 0};
}

}  // namespace warploom::toolchain::ir
