#pragma once

#include <vector>

#include "toolchain/analysis/dominators.hpp"

namespace warploom::toolchain::ir {

// The natural loops, each named by its header. A cycle with several entries does not count.
class Loops {
 public:
  explicit Loops(const Function& function);

  // These two give kNoBlock where there is none.
  [[nodiscard]] BlockId innermost(BlockId block) const { return innermost_[block]; }
  [[nodiscard]] BlockId enclosing(BlockId header) const { return enclosing_[header]; }

  [[nodiscard]] unsigned depth(BlockId block) const { return depth_[block]; }
  [[nodiscard]] bool contains(BlockId header, BlockId block) const;
  [[nodiscard]] bool isExit(BlockId from, BlockId to) const {
    return innermost_[from] != kNoBlock && !contains(innermost_[from], to);
  }
  // Whether each trip round the block's innermost loop passes through it.
  [[nodiscard]] bool runsEveryTrip(BlockId block) const {
    return innermost_[block] != kNoBlock &&
           dominators_.dominates(block, lastOfEveryTrip_[innermost_[block]]);
  }

  [[nodiscard]] const Dominators& dominators() const { return dominators_; }

 private:
  void collect(const Function& function, BlockId header);

  Dominators dominators_;
  std::vector<BlockId> innermost_;
  std::vector<BlockId> enclosing_;
  std::vector<BlockId> lastOfEveryTrip_;
  std::vector<unsigned> depth_;
};

}  // namespace warploom::toolchain::ir
