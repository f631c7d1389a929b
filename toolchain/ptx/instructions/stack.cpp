// alloca, stacksave and stackrestore move the floor of the stack's free part.
#include "toolchain/ptx/instructions/instruction_set.hpp"

namespace warploom::toolchain::ptx {
namespace {

constexpr std::uint64_t kDefaultAlignment = 16;

Scalar readFloor(Instruction& in) {
  return in.emit.load(ir::linkWord(ir::kStackFloor), isa::Type::U32);
}

void writeFloor(Instruction& in, const Scalar& floor) {
  in.emit.store(ir::linkWord(ir::kStackFloor), floor.low, isa::Type::U32);
}

void allocate(Instruction& in) {
  if (in.operandCount() != 2) in.requireOperands(3);
  // clang writes 0 for any alignment that the stack has anyway.
  const std::uint64_t given = in.operandCount() == 3 ? in.readConstant(2) : 0;
  const std::uint64_t alignment = given != 0 ? given : kDefaultAlignment;
  if (!std::has_single_bit(alignment) || alignment > isa::kWindowBytes) {
    in.reject(
        {"the alignment must be a power of two, at most ", std::to_string(isa::kWindowBytes)});
  }
  expand::Emitter& emit = in.emit;
  const Scalar bytes = emit.minimum(in.read(1, in.type), isa::kWindowBytes, Sign::Unsigned).low;
  const auto slack = static_cast<std::uint32_t>(alignment - 1);
  const Scalar start = emit.bitAnd(emit.add(readFloor(in), slack), ~slack);
  const Scalar end = emit.add(start, bytes);
  const Scalar ceiling = emit.load(ir::linkWord(ir::kStackCeiling), isa::Type::U32, true);
  emit.trapIf(emit.compare(isa::Compare::Gt, end, ceiling), TrapCause::StackOverflow);
  writeFloor(in, end);
  in.setResult(start);
}

void save(Instruction& in) {
  in.setResult(readFloor(in));
}

void restore(Instruction& in) {
  writeFloor(in, in.read(0, in.type));
}

constexpr TypeSet kAddress = setOf(Kind::Unsigned, 32, 64);

constexpr Form kForms[] = {
    {"alloca", kAddress, kVaries, allocate},
    {"stacksave", kAddress, 1, save},
    {"stackrestore", kAddress, 1, restore},
};

}  // namespace

std::span<const Form> stackForms() {
  return kForms;
}

}  // namespace warploom::toolchain::ptx
