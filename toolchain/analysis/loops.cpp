#include "toolchain/analysis/loops.hpp"

#include <ranges>

namespace warploom::toolchain::ir {

Loops::Loops(const Function& function)
    : dominators_(function),
      innermost_(function.blockCount(), kNoBlock),
      enclosing_(function.blockCount(), kNoBlock),
      lastOfEveryTrip_(function.blockCount(), kNoBlock),
      depth_(function.blockCount()) {
  const std::vector<BlockId>& order = dominators_.preorder();
  for (const BlockId header : std::views::reverse(order)) collect(function, header);
  for (const BlockId block : order) {
    const BlockId header = innermost_[block];
    if (header == kNoBlock) continue;
    const BlockId outer = enclosing_[header];
    depth_[block] = 1 + (outer == kNoBlock ? 0 : depth_[outer]);
  }
}

// Walks back from the latches. Inner loops are already known, and are stepped over whole.
void Loops::collect(const Function& function, BlockId header) {
  std::vector<BlockId> pending;
  BlockId& last = lastOfEveryTrip_[header];
  for (const BlockId latch : function.blocks[header].predecessors) {
    if (!dominators_.dominates(header, latch)) continue;
    pending.push_back(latch);
    last = last == kNoBlock ? latch : dominators_.commonAncestor(last, latch);
    innermost_[header] = header;
  }
  while (!pending.empty()) {
    BlockId block = pending.back();
    pending.pop_back();
    if (innermost_[block] == kNoBlock) {
      innermost_[block] = header;
    } else {
      block = innermost_[block];
      while (enclosing_[block] != kNoBlock) block = enclosing_[block];
      if (block == header) continue;
      enclosing_[block] = header;
    }
    const std::vector<BlockId>& predecessors = function.blocks[block].predecessors;
    pending.insert(pending.end(), predecessors.begin(), predecessors.end());
  }
}

bool Loops::contains(BlockId header, BlockId block) const {
  BlockId loop = innermost_[block];
  while (loop != kNoBlock && loop != header) loop = enclosing_[loop];
  return loop == header;
}

}  // namespace warploom::toolchain::ir
