#include "toolchain/spirv/indexing.hpp"

#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>

namespace warploom::toolchain::spirv {
namespace {

// The variable or parameter that a pointer leads into.
Id rootOf(const Module& module, Id pointer) {
  const Instruction& maker = module.definition(pointer);
  return maker.op == SpvOpAccessChain ? rootOf(module, maker.operands[0]) : pointer;
}

}  // namespace

Indexing findIndexing(const Module& module) {
  constexpr Id kVarious = 0;
  Indexing found;
  std::map<Id, Id> contents;
  std::multimap<Id, Id> arguments;  // by parameter
  const auto isConstant = [&](Id id) { return module.constant(id) != nullptr; };
  const auto write = [&](Id pointer, Id value) {
    const Id root = rootOf(module, pointer);
    const bool isFirstConstant = root == pointer && isConstant(value) && !contents.contains(root);
    contents[root] = isFirstConstant ? value : kVarious;
  };
  for (const Instruction& instruction : module.instructions()) {
    const std::span<const Id> operands = instruction.operands;
    if (instruction.op == SpvOpAccessChain) {
      if (std::ranges::all_of(operands.subspan(1), isConstant)) continue;
      found.indexed.insert(rootOf(module, operands[0]));
    } else if (instruction.op == SpvOpStore) {
      write(operands[0], operands[1]);
    } else if (instruction.op == SpvOpVariable && operands.size() > 1) {
      write(instruction.result, operands[1]);
    } else if (instruction.op == SpvOpExtInst && operands[1] == GLSLstd450Modf) {
      write(operands[3], kVarious);
    } else if (instruction.op == SpvOpFunctionCall) {
      const Instruction* callee = &module.definition(operands[0]);
      for (std::size_t index = 1; index < operands.size(); ++index) {
        arguments.emplace(callee[index].result, rootOf(module, operands[index]));
        write(operands[index], kVarious);
      }
    }
  }

  for (std::vector pending(found.indexed.begin(), found.indexed.end()); !pending.empty();) {
    const Id root = pending.back();
    pending.pop_back();
    if (contents[root] != kVarious) found.tables[root] = contents[root];
    for (auto [passed, end] = arguments.equal_range(root); passed != end; ++passed) {
      if (found.indexed.insert(passed->second).second) pending.push_back(passed->second);
    }
  }
  return found;
}

}  // namespace warploom::toolchain::spirv
