// The blocks of one call of a function, and the ways between them.
#pragma once

#include <map>

#include "toolchain/spirv/operation.hpp"

namespace warploom::toolchain::spirv {

// A discarded lane runs on, so that its quad keeps its derivatives. It may then come to a loop that
// the discard was to keep it from, so it has a limited number of trips round loops.
struct Discarding {
  Operand isDiscarded;  // 0 or 1
  Operand trips;
  bool isPossible = false;  // in what has been translated so far
};

class ControlFlow {
 public:
  ControlFlow(const Module& module, Maths& emit, Values& values, Discarding& discarding,
              std::span<const Instruction> function);

  // False if the instruction is not about control.
  bool translate(const Instruction& instruction);
  // Goes on behind the call, and gives its result.
  Words finish();

 private:
  // Where a discarded lane goes: behind the innermost loop, or else behind the innermost
  // selection. Label 0 is the function's end.
  struct Escape {
    Id label = 0;
    bool leavesLoop = false;
  };
  struct Block {
    ir::BlockId start = ir::kNoBlock;
    Escape escape;
    Id loopEnd = 0;  // if it heads a loop, and has been translated
  };
  struct Assignment {
    Words variables;
    Id value;
  };

  Block& blockOf(Id label);
  ir::BlockId edgeTo(Id label);
  void enterConstruct(const Instruction& merge);
  void assignPhis();
  void branchOnCases(const Instruction& instruction);
  void discard();

  Maths& emit_;
  Values& values_;
  Discarding& discarding_;
  std::map<Id, Block> blocks_;
  std::map<Id, Words> phis_;
  std::multimap<Id, Assignment> phiInputs_;  // by the block that they come from
  Words result_;
  Id label_ = 0;
  Escape escape_;  // for blocks that are first met now
};

}  // namespace warploom::toolchain::spirv
