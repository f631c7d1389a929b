#include <algorithm>
#include <map>
#include <utility>

#include "toolchain/analysis/definitions.hpp"
#include "toolchain/analysis/loops.hpp"
#include "toolchain/ir/effects.hpp"
#include "toolchain/passes/shader_passes.hpp"

namespace warploom::toolchain::ir {
namespace {

// The blocks that every lane runs exactly once.
std::vector<bool> findTrunk(const Function& function, const Loops& loops) {
  BlockId last = kNoBlock;
  for (BlockId id = 0; id < function.blockCount(); ++id) {
    if (!function.blocks[id].successors().empty()) continue;
    last = last == kNoBlock ? id : loops.dominators().commonAncestor(last, id);
  }
  std::vector<bool> trunk(function.blockCount());
  for (BlockId id = 0; id < function.blockCount(); ++id) {
    trunk[id] = id == kEntry ||
                (last != kNoBlock && loops.depth(id) == 0 && loops.dominators().dominates(id, last));
  }
  return trunk;
}

// It is to run in lanes that would not have reached it, so it must not be able to fault.
bool mayRunEarly(const Instruction& instruction) {
  return isPure(instruction) && !(instruction.src[0].isMemory() && instruction.src[0].width != 0);
}

}  // namespace

void computeForWholeQuads(Function& function) {
  const Loops loops(function);
  const std::vector<bool> trunk = findTrunk(function, loops);
  const Definitions definitions(function);

  // Forwards, for what depends only on the trunk; then backwards, for what of that is wanted.
  std::vector<bool> isMovable(function.valueCount());
  std::vector<bool> isWanted(function.valueCount());
  const auto isAvailable = [&](Value value) {
    return trunk[definitions.block(value)] || isMovable[value];
  };
  std::vector<const Instruction*> movable;
  for (BlockId id = 0; id < function.blockCount(); ++id) {
    if (trunk[id]) continue;
    for (const Instruction& instruction : function.blocks[id].instructions) {
      if (isConvergent(instruction)) {
        const Operand& operand = instruction.src[instruction.opcode == isa::Opcode::Tex ? 1 : 0];
        for (const Value value : operand.values()) isWanted[value] = isMovable[value];
      }
      bool moves = mayRunEarly(instruction);
      instruction.forEachUse([&](Value value) { moves = moves && isAvailable(value); });
      if (!moves) continue;
      instruction.forEachResult([&](Value value) { isMovable[value] = true; });
      movable.push_back(&instruction);
    }
  }
  const auto leaves = [&](const Instruction& instruction) {
    bool wanted = false;
    instruction.forEachResult([&](Value value) { wanted = wanted || isWanted[value]; });
    return wanted;
  };
  for (std::size_t index = movable.size(); index-- > 0;) {
    if (!leaves(*movable[index])) continue;
    movable[index]->forEachUse([&](Value value) { isWanted[value] = isMovable[value]; });
  }

  for (BlockId id = 0; id < function.blockCount(); ++id) {
    if (trunk[id]) continue;
    BlockId before = id;
    while (!trunk[before]) before = loops.dominators().parent(before);
    for (const Instruction& instruction : std::exchange(function.blocks[id].instructions, {})) {
      function.blocks[leaves(instruction) ? before : id].instructions.push_back(instruction);
    }
  }
}

void storeEarly(Function& function) {
  const std::vector<bool> trunk = findTrunk(function, Loops(function));
  const Definitions definitions(function);
  // The makers of a store's operands all dominate it, so the last in this order is the latest.
  using Place = std::pair<BlockId, const Instruction*>;
  std::map<const Instruction*, std::vector<Instruction>> followers;
  std::vector<const Instruction*> moved;
  for (BlockId id = 0; id < function.blockCount(); ++id) {
    for (const Instruction& store : function.blocks[id].instructions) {
      if (store.opcode != isa::Opcode::St || store.src[0].kind != isa::OperandKind::Shared) continue;
      Place latest{kEntry, nullptr};
      store.forEachUse([&](Value value) {
        latest = std::max(latest, Place{definitions.block(value), definitions.of(value)});
      });
      const auto [block, maker] = latest;
      if (maker == nullptr || (block != id && !(trunk[block] && trunk[id]))) continue;
      followers[maker].push_back(store);
      moved.push_back(&store);
    }
  }
  std::ranges::sort(moved);
  for (Block& block : function.blocks) {
    std::vector<Instruction> rewritten;
    for (const Instruction& instruction : block.instructions) {
      if (!std::ranges::binary_search(moved, &instruction)) rewritten.push_back(instruction);
      const auto stores = followers.extract(&instruction);
      if (stores) rewritten.insert(rewritten.end(), stores.mapped().begin(), stores.mapped().end());
    }
    block.instructions = std::move(rewritten);
  }
}

}  // namespace warploom::toolchain::ir
