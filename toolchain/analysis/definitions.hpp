#pragma once

#include <vector>

#include "toolchain/ir/function.hpp"

namespace warploom::toolchain::ir {

// Where each value of a function in SSA form comes from, and how often it is used. It points into
// the blocks, so it lasts until instructions are added or removed.
class Definitions {
 public:
  explicit Definitions(const Function& function);

  // Null for the result of a phi.
  [[nodiscard]] const Instruction* of(Value value) const { return entries_[value].instruction; }
  [[nodiscard]] const Instruction* of(Value value, isa::Opcode opcode) const {
    const Instruction* instruction = of(value);
    return instruction != nullptr && instruction->opcode == opcode ? instruction : nullptr;
  }
  [[nodiscard]] BlockId block(Value value) const { return entries_[value].block; }
  [[nodiscard]] unsigned uses(Value value) const { return entries_[value].uses; }
  [[nodiscard]] bool feedsPhi(Value value) const { return entries_[value].feedsPhi; }

  // Whether `value` is made in `block` and has one user.
  [[nodiscard]] bool isPrivate(Value value, BlockId block) const {
    return value < entries_.size() && uses(value) == 1 && entries_[value].block == block;
  }

  // Whether all but at most `others` of its uses are as a narrow address.
  [[nodiscard]] bool isAddress(Value value, unsigned others) const {
    return value < entries_.size() && uses(value) <= entries_[value].addressUses + others;
  }

 private:
  struct Entry {
    const Instruction* instruction = nullptr;
    BlockId block = kNoBlock;
    unsigned uses = 0;
    unsigned addressUses = 0;
    bool feedsPhi = false;
  };

  std::vector<Entry> entries_;
};

}  // namespace warploom::toolchain::ir
