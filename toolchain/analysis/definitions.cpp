#include "toolchain/analysis/definitions.hpp"

namespace warploom::toolchain::ir {

Definitions::Definitions(const Function& function) : entries_(function.valueCount()) {
  for (BlockId id = 0; id < function.blockCount(); ++id) {
    const Block& block = function.blocks[id];
    for (const Phi& phi : block.phis) {
      entries_[phi.result].block = id;
      for (const Phi::Input& input : phi.inputs) {
        ++entries_[input.value].uses;
        entries_[input.value].feedsPhi = true;
      }
    }
    for (const Instruction& instruction : block.instructions) {
      instruction.forEachUse([&](Value value) { ++entries_[value].uses; });
      const Operand& first = instruction.src[0];
      if (first.isMemory() && first.width == 1) ++entries_[first.value()].addressUses;
      instruction.forEachResult([&](Value value) {
        entries_[value].instruction = &instruction;
        entries_[value].block = id;
      });
    }
    for (const Value value : block.terminator.condition.values()) ++entries_[value].uses;
  }
}

}  // namespace warploom::toolchain::ir
