// Cytron's construction, for the variables that cross blocks. Phis that turn out to be unused are
// left to removeDeadCode.
#include <algorithm>
#include <utility>

#include "toolchain/analysis/dominators.hpp"
#include "toolchain/passes/passes.hpp"

namespace warploom::toolchain::ir {
namespace {

Graph dominanceFrontiers(const Function& function, const Dominators& dominators) {
  Graph frontiers(function.blockCount());
  for (BlockId join = 0; join < function.blockCount(); ++join) {
    for (BlockId block : function.blocks[join].predecessors) {
      for (; block != dominators.parent(join); block = dominators.parent(block)) {
        if (!frontiers[block].empty() && frontiers[block].back() == join) break;
        frontiers[block].push_back(join);
      }
    }
  }
  return frontiers;
}

// For each variable, the blocks that assign it; none if each use sees one and the same assignment
// or one in its own block.
Graph assigningBlocks(const Function& function, const Dominators& dominators) {
  Graph assigners(function.valueCount());
  std::vector<bool> crosses(function.valueCount());
  std::vector<bool> undominated(function.valueCount());
  for (const BlockId id : dominators.preorder()) {
    const auto use = [&](Value variable) {
      const std::vector<BlockId>& blocks = assigners[variable];
      if (!blocks.empty() && blocks.back() == id) return;
      crosses[variable] = true;
      if (blocks.empty() || !dominators.dominates(blocks[0], id)) undominated[variable] = true;
    };
    for (const Instruction& instruction : function.blocks[id].instructions) {
      instruction.forEachUse(use);
      instruction.forEachResult([&](Value variable) {
        std::vector<BlockId>& blocks = assigners[variable];
        if (blocks.empty() || blocks.back() != id) blocks.push_back(id);
      });
    }
    std::ranges::for_each(function.blocks[id].terminator.condition.values(), use);
  }
  for (Value variable = 0; variable < function.valueCount(); ++variable) {
    const bool single = assigners[variable].size() == 1 && !undominated[variable];
    if (single || !crosses[variable]) assigners[variable].clear();
  }
  return assigners;
}

// Until they are renamed, a phi's result and inputs all name the variable.
void placePhis(Function& function, const Dominators& dominators) {
  const Graph frontiers = dominanceFrontiers(function, dominators);
  Graph assigners = assigningBlocks(function, dominators);
  for (Value variable = 0; variable < function.valueCount(); ++variable) {
    std::vector<BlockId>& pending = assigners[variable];
    while (!pending.empty()) {
      const BlockId block = pending.back();
      pending.pop_back();
      for (const BlockId id : frontiers[block]) {
        Block& join = function.blocks[id];
        if (!join.phis.empty() && join.phis.back().result == variable) continue;
        Phi& phi = join.phis.emplace_back(Phi{variable, {}});
        for (const BlockId from : join.predecessors) phi.inputs.push_back({from, variable});
        pending.push_back(id);
      }
    }
  }
}

class Renamer {
 public:
  Renamer(Function& function, const Dominators& dominators)
      : function_(function),
        dominators_(dominators),
        newest_(function.valueCount()),
        undefined_{function.addValue(false), function.addValue(true)} {}

  void run() {
    for (const BlockId id : dominators_.preorder()) rename(id);
    std::vector<Instruction>& entry = function_.blocks[kEntry].instructions;
    for (const Value value : undefined_) {
      entry.insert(
          entry.begin(),
          {.opcode = isa::Opcode::Mov, .dst = {function_.operand(value)}, .src = {immediate(0)}});
    }
  }

 private:
  struct Version {
    Value value = kNoValue;
    BlockId block = kEntry;
    std::size_t older = 0;
  };

  void rename(BlockId id) {
    const auto read = [&](Value& variable) { variable = current(variable, id); };
    const auto write = [&](Value& variable) {
      versions_.push_back({function_.addValueLike(variable), id, newest_[variable]});
      newest_[variable] = versions_.size() - 1;
      variable = versions_.back().value;
    };
    Block& block = function_.blocks[id];
    for (Phi& phi : block.phis) write(phi.result);
    for (Instruction& instruction : block.instructions) {
      instruction.forEachUse(read);
      instruction.forEachResult(write);
    }
    std::ranges::for_each(block.terminator.condition.values(), read);
    for (const BlockId successor : block.successors()) {
      Block& next = function_.blocks[successor];
      const auto edge = std::ranges::lower_bound(next.predecessors, id) - next.predecessors.begin();
      for (Phi& phi : next.phis) read(phi.inputs[edge].value);
    }
  }

  // In preorder, a version that is out of scope never comes back.
  Value current(Value variable, BlockId block) {
    std::size_t& newest = newest_[variable];
    while (!dominators_.dominates(versions_[newest].block, block)) newest = versions_[newest].older;
    if (newest == 0) return undefined_[function_.isPredicate(variable) ? 1 : 0];
    return versions_[newest].value;
  }

  Function& function_;
  const Dominators& dominators_;
  std::vector<Version> versions_ = {Version{}};
  std::vector<std::size_t> newest_;
  std::array<Value, 2> undefined_;  // a word and a predicate
};

}  // namespace

void constructSsa(Function& function) {
  const Dominators dominators(function);
  placePhis(function, dominators);
  Renamer(function, dominators).run();
}

}  // namespace warploom::toolchain::ir
