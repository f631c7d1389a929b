// What must come before what, within one block.
#pragma once

#include <span>
#include <vector>

#include "toolchain/ir/function.hpp"

namespace warploom::toolchain::ir {

struct DependenceGraph {
  struct Edge {
    unsigned to = 0;
    bool carriesResult = false;
  };
  // What a value holds from one assignment to the next.
  struct Content {
    unsigned readers = 0;
    bool isPredicate = false;
    bool outlivesBlock = false;
  };
  struct Node {
    std::vector<Edge> successors;
    unsigned predecessors = 0;
    std::vector<unsigned> reads;  // contents, each once
  };

  std::vector<Node> nodes;  // one for each instruction
  std::vector<Content> contents;
};

DependenceGraph findDependences(const Function& function, const Block& block,
                                std::span<const Value> liveOut);

}  // namespace warploom::toolchain::ir
