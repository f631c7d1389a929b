// A shader is written vector by vector, and often computes early what it needs late. Computing each
// word just when it is wanted usually takes fewer registers; a block keeps whichever order does.
#include <algorithm>
#include <unordered_map>

#include "toolchain/analysis/definitions.hpp"
#include "toolchain/ir/effects.hpp"
#include "toolchain/passes/shader_passes.hpp"

namespace warploom::toolchain::ir {
namespace {

using Order = std::vector<const Instruction*>;

Order onDemand(const Order& given, BlockId block, const Definitions& definitions) {
  Order order;
  std::vector<bool> isPlaced(given.size());
  const auto place = [&](const Instruction* root) {
    for (Order pending = {root}; !pending.empty();) {
      const Instruction* next = pending.back();
      const Instruction* lacking = nullptr;
      next->forEachUse([&](Value value) {
        const Instruction* maker =
            definitions.block(value) == block ? definitions.of(value) : nullptr;
        if (maker == nullptr || isPlaced[maker - given[0]]) return;
        lacking = std::max(lacking, maker);
      });
      if (lacking != nullptr) {
        pending.push_back(lacking);
        continue;
      }
      if (!isPlaced[next - given[0]]) order.push_back(next);
      isPlaced[next - given[0]] = true;
      pending.pop_back();
    }
  };
  for (const Instruction* instruction : given) {
    if (!isPure(*instruction) && !isConvergent(*instruction)) place(instruction);
  }
  std::ranges::for_each(given, place);
  return order;
}

// Above that at the block's start. A value that other blocks use is taken never to die.
int peakPressure(const Order& order, const Definitions& definitions) {
  const auto needsRegister = [&](Value value) {
    const Instruction* maker = definitions.of(value);
    return maker == nullptr || !isRematerialisable(*maker);
  };
  std::unordered_map<Value, unsigned> uses;
  int pressure = 0;
  int peak = 0;
  for (const Instruction* instruction : order) {
    instruction->forEachUse([&](Value value) {
      if (++uses[value] == definitions.uses(value) && needsRegister(value)) --pressure;
    });
    instruction->forEachResult([&](Value value) {
      if (definitions.uses(value) != 0 && needsRegister(value)) ++pressure;
    });
    peak = std::max(peak, pressure);
  }
  return peak;
}

}  // namespace

void orderByDemand(Function& function) {
  const Definitions definitions(function);
  std::vector<std::vector<Instruction>> ordered(function.blockCount());
  for (BlockId id = 0; id < function.blockCount(); ++id) {
    Order given;
    for (const Instruction& instruction : function.blocks[id].instructions)
      given.push_back(&instruction);
    const Order demanded = onDemand(given, id, definitions);
    const bool isBetter = peakPressure(demanded, definitions) < peakPressure(given, definitions);
    for (const Instruction* instruction : isBetter ? demanded : given)
      ordered[id].push_back(*instruction);
  }
  for (BlockId id = 0; id < function.blockCount(); ++id) {
    function.blocks[id].instructions = std::move(ordered[id]);
  }
}

}  // namespace warploom::toolchain::ir
