// A builder with the phrases that small test kernels share. Their first argument is a pointer.
#pragma once

#include <gtest/gtest.h>

#include <functional>

#include "tlm/config/load.hpp"
#include "toolchain/back_end.hpp"
#include "toolchain/ir/builder.hpp"

namespace warploom::test {

namespace ir = toolchain::ir;
using ir::immediate;
using ir::Operand;

inline constexpr Operand kThread = ir::special(isa::Special::ThreadX);

class KernelWriter : public testing::Test {
 protected:
  Operand argument(unsigned word) {
    const auto offset = static_cast<std::int32_t>(isa::kParameterOffset + 4 * word);
    return b.load(b.address(isa::OperandKind::Shared, {}, offset), isa::Type::U32, true);
  }

  Operand add(const Operand& x, const Operand& y) { return b.compute(isa::Opcode::Iadd, {x, y}); }
  Operand less(const Operand& x, const Operand& y) {
    return b.compute(isa::Opcode::Isetp, {x, y}, {.compare = isa::Compare::Lt});
  }
  Operand variable(const Operand& initial) { return b.compute(isa::Opcode::Mov, {initial}); }

  // The address of word `index` behind a pointer argument, as a front end computes it: in 64 bits.
  Operand element(const Operand& index, unsigned pointer = 0) {
    const Operand low = b.compute(isa::Opcode::Imad, {index, immediate(4)});
    const Operand high = b.compute(isa::Opcode::Imad, {index, immediate(4)}, {.high = true});
    const Operand sum = b.newWord(2);
    const Operand carry = b.newPredicate();
    b.append({.opcode = isa::Opcode::Iaddc,
              .dst = {part(sum, 0), carry},
              .src = {argument(2 * pointer), low}});
    b.append({.opcode = isa::Opcode::Iaddc,
              .dst = {part(sum, 1)},
              .src = {argument(2 * pointer + 1), high, carry}});
    return b.address(isa::OperandKind::Global, sum);
  }
  Operand input(const Operand& index) { return b.load(element(index), isa::Type::U32); }
  void output(const Operand& value, const Operand& index = kThread) {
    b.store(element(index), value, isa::Type::U32);
  }

  void when(const Operand& condition, const std::function<void()>& body) {
    const ir::BlockId inside = b.addBlock();
    const ir::BlockId after = b.addBlock();
    b.branch(condition, inside, after);
    b.setBlock(inside);
    body();
    b.jump(after);
    b.setBlock(after);
  }

  // What follows is written into a block that nothing reaches.
  void goTo(ir::BlockId block) {
    b.jump(block);
    b.setBlock(b.addBlock());
  }

  // `body` returns whether to go round again.
  void repeat(const std::function<Operand()>& body) {
    const ir::BlockId top = b.addBlock();
    const ir::BlockId after = b.addBlock();
    b.jump(top);
    b.setBlock(top);
    b.branch(body(), top, after);
    b.setBlock(after);
  }

  toolchain::Kernel compile(unsigned cap = 0) {
    return toolchain::generateCode(function, config, cap);
  }

  Config config = loadConfig("g80");
  ir::Function function;
  ir::Builder b{function};
};

}  // namespace warploom::test
