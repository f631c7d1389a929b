#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "toolchain/analysis/definitions.hpp"
#include "toolchain/analysis/loops.hpp"
#include "toolchain/ir/effects.hpp"
#include "toolchain/passes/shader_passes.hpp"

namespace warploom::toolchain::ir {
namespace {

// Each holds a register for as long as the lanes are apart.
constexpr std::size_t kMostKeptWords = 8;

// The blocks that every lane runs exactly once.
std::vector<bool> findTrunk(const Function& function, const Loops& loops) {
  BlockId last = kNoBlock;
  for (BlockId id = 0; id < function.blockCount(); ++id) {
    if (!function.blocks[id].successors().empty()) continue;
    last = last == kNoBlock ? id : loops.dominators().commonAncestor(last, id);
  }
  std::vector<bool> trunk(function.blockCount());
  for (BlockId id = 0; id < function.blockCount(); ++id) {
    trunk[id] = id == kEntry || (last != kNoBlock && loops.depth(id) == 0 &&
                                 loops.dominators().dominates(id, last));
  }
  return trunk;
}

// It is to run in lanes that would not have reached it, so it must not be able to fault.
bool mayRunEarly(const Instruction& instruction) {
  return isPure(instruction) && (!instruction.src[0].isMemory() || instruction.src[0].width == 0);
}

class QuadOperands {
 public:
  explicit QuadOperands(Function& function)
      : function_(function),
        loops_(function),
        definitions_(function),
        trunk_(findTrunk(function, loops_)),
        isMovable_(function.valueCount()),
        isWanted_(function.valueCount()),
        kept_(function.blockCount()) {}

  void run() {
    std::vector<const Instruction*> movable;
    for (BlockId id = 0; id < function_.blockCount(); ++id) {
      if (trunk_[id]) continue;
      for (const Instruction& instruction : function_.blocks[id].instructions) {
        if (isConvergent(instruction)) want(instruction, id);
        bool moves = mayRunEarly(instruction);
        instruction.forEachUse([&](Value value) { moves = moves && isAvailable(value); });
        if (!moves) continue;
        instruction.forEachResult([&](Value value) { isMovable_[value] = true; });
        movable.push_back(&instruction);
      }
    }
    for (std::size_t index = movable.size(); index-- > 0;) {
      if (!isWanted(*movable[index])) continue;
      movable[index]->forEachUse([&](Value value) { isWanted_[value] = isMovable_[value]; });
    }
    for (BlockId id = 0; id < function_.blockCount(); ++id) trunk_[id] ? keep(id) : moveOutOf(id);
  }

 private:
  [[nodiscard]] bool isAvailable(Value value) const {
    return trunk_[definitions_.block(value)] || isMovable_[value];
  }

  [[nodiscard]] bool isWanted(const Instruction& instruction) const {
    bool wanted = false;
    instruction.forEachResult([&](Value value) { wanted = wanted || isWanted_[value]; });
    return wanted;
  }

  void want(const Instruction& user, BlockId block) {
    const auto words = user.src[user.opcode == isa::Opcode::Tex ? 1 : 0].values();
    const auto join = std::find(trunk_.begin() + block, trunk_.end(), true);
    if (join == trunk_.end()) return;
    std::set<Value> kept = kept_[join - trunk_.begin()];
    for (const Value value : words) {
      if (!isAvailable(value)) return;
      const Instruction* maker = definitions_.of(value);
      if (maker == nullptr || !isRematerialisable(*maker)) kept.insert(value);
    }
    if (kept.size() > kMostKeptWords) return;
    kept_[join - trunk_.begin()] = kept;
    for (const Value value : words) isWanted_[value] = isMovable_[value];
  }

  void moveOutOf(BlockId id) {
    BlockId before = id;
    while (!trunk_[before]) before = loops_.dominators().parent(before);
    for (const Instruction& instruction : std::exchange(function_.blocks[id].instructions, {})) {
      function_.blocks[isWanted(instruction) ? before : id].instructions.push_back(instruction);
    }
  }

  // The lanes that go the other way must leave these registers alone.
  void keep(BlockId join) {
    std::vector<Instruction>& instructions = function_.blocks[join].instructions;
    for (const Value value : kept_[join]) {
      instructions.insert(instructions.begin(),
                          {.src = {reg(value)}, .modifiers = {.isVolatile = true}});
    }
  }

  Function& function_;
  Loops loops_;
  Definitions definitions_;
  std::vector<bool> trunk_;
  std::vector<bool> isMovable_;  // it depends only on the trunk
  std::vector<bool> isWanted_;
  std::vector<std::set<Value>> kept_;  // until this block
};

}  // namespace

void computeForWholeQuads(Function& function) {
  QuadOperands(function).run();
}

void removeNops(Function& function) {
  for (Block& block : function.blocks) {
    std::erase_if(block.instructions, [](const Instruction& instruction) {
      return instruction.opcode == isa::Opcode::Nop;
    });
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
      if (store.opcode != isa::Opcode::St || store.src[0].kind != isa::OperandKind::Shared)
        continue;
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
