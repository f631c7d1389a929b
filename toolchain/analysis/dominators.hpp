#pragma once

#include <vector>

#include "toolchain/ir/function.hpp"

namespace warploom::toolchain::ir {

// Each node's successors. Node 0 is the root.
using Graph = std::vector<std::vector<BlockId>>;

Graph graphOf(const Function& function);

// The nodes that the root reaches. Of two successors, the one listed first tends to come last.
std::vector<BlockId> reversePostOrder(const Graph& graph);

// The root must reach every node.
class Dominators {
 public:
  explicit Dominators(const Graph& graph);
  explicit Dominators(const Function& function) : Dominators(graphOf(function)) {}

  [[nodiscard]] BlockId parent(BlockId node) const { return parent_[node]; }
  [[nodiscard]] BlockId commonAncestor(BlockId a, BlockId b) const;
  [[nodiscard]] bool dominates(BlockId a, BlockId b) const {
    return place_[a] <= place_[b] && place_[b] < place_[a] + size_[a];
  }

  // Each node is followed at once by all that it dominates.
  [[nodiscard]] const std::vector<BlockId>& preorder() const { return preorder_; }

 private:
  void findParents(const Graph& graph, const std::vector<BlockId>& order);
  void numberTree(const std::vector<BlockId>& order);

  std::vector<BlockId> parent_;
  std::vector<unsigned> rank_;   // in reverse postorder
  std::vector<unsigned> place_;  // in preorder
  std::vector<unsigned> size_;   // of the subtree
  std::vector<BlockId> preorder_;
};

}  // namespace warploom::toolchain::ir
