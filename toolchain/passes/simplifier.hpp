// Rewrites a function one instruction at a time, dominators first. The rules build their
// replacements through compute(), so those are simplified and shared in turn.
#pragma once

#include <deque>
#include <initializer_list>
#include <optional>
#include <unordered_map>
#include <vector>

#include "tlm/isa/table.hpp"
#include "toolchain/analysis/definitions.hpp"
#include "toolchain/analysis/dominators.hpp"
#include "toolchain/analysis/ranges.hpp"
#include "toolchain/passes/passes.hpp"

namespace warploom::toolchain::ir {

class Simplifier {
 public:
  Simplifier(Function& function, const Config& config, Multiplies multiplies);

  void run();

  // For instructions whose result is one word or one predicate. It may come back as an immediate.
  Operand compute(isa::Opcode opcode, std::initializer_list<Operand> sources,
                  const isa::Modifiers& modifiers = {});

  // What made `operand`, if that is a pure instruction with this opcode. Ignores negation.
  [[nodiscard]] const Instruction* madeBy(const Operand& operand, isa::Opcode opcode) const;
  [[nodiscard]] Range range(const Operand& operand) const { return ranges_.of(operand); }
  // Whether the current instruction is the only user of `operand`, and in the same block.
  [[nodiscard]] bool isPrivate(const Operand& operand) const {
    return before_.isPrivate(operand.value(), block_);
  }

  // Whether all but at most `others` of its uses are as the base of an address.
  [[nodiscard]] bool isAddress(const Operand& operand, unsigned others) const {
    return before_.isAddress(operand.value(), others);
  }

 private:
  struct SameComputation {
    std::size_t operator()(const Instruction* instruction) const;
    bool operator()(const Instruction* a, const Instruction* b) const;
  };
  struct Known {
    Value alias = kNoValue;
    const Instruction* definition = nullptr;
  };

  void rewriteBlock(Block& block);
  bool removeIfTrivial(const Phi& phi);
  void process(Instruction instruction);
  bool foldConstants(const Instruction& instruction);
  std::optional<Operand> findEquivalent(const Instruction& instruction);
  void shareOrAppend(const Instruction& instruction);
  void bind(Value value, const Operand& equivalent);
  Value constant(std::uint32_t bits, bool isPredicate);
  Value addValue(bool isPredicate);

  [[nodiscard]] Value resolve(Value value) const;
  [[nodiscard]] Operand resolve(Operand source, isa::Slot slot, isa::Opcode user) const;

  Function& function_;
  const Config& config_;
  Multiplies multiplies_;
  Dominators dominators_;
  Definitions before_;  // only its counts outlast the rewriting
  Ranges ranges_;

  std::vector<Known> known_;
  std::deque<Instruction> pure_;
  std::unordered_map<const Instruction*, BlockId, SameComputation, SameComputation> available_;
  std::unordered_map<std::uint64_t, Value> constants_;
  // Constants, special registers and arguments go to the entry block, where all can share them,
  // until selectOperands takes them to their users.
  std::vector<Instruction> fixedValues_;
  BlockId block_ = kEntry;
  unsigned line_ = 0;
};

// The rules. Each gives an operand equal to the instruction's only result, if it knows a better
// way to it.
std::optional<Operand> applyIdentities(Simplifier& simplifier, const Instruction& instruction);
std::optional<Operand> lowerMultiply(Simplifier& simplifier, const Instruction& multiply);

}  // namespace warploom::toolchain::ir
