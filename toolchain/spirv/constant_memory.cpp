#include "toolchain/spirv/constant_memory.hpp"

namespace warploom::toolchain::spirv {
namespace {

void mark(std::vector<bool>& read, unsigned offset,
          std::span<const std::pair<unsigned, unsigned>> reach) {
  read[offset] = true;
  if (reach.empty()) return;
  const auto [stride, count] = reach[0];
  for (unsigned index = 0; index < count; ++index) {
    mark(read, offset + index * stride, reach.subspan(1));
  }
}

}  // namespace

Operand bytesOf(Maths& emit, std::span<const Step> steps) {
  Operand bytes;
  for (const Step& step : steps) {
    bytes = emit.compute(isa::Opcode::Imad, {step.index, ir::immediate(4 * step.stride), bytes});
  }
  return bytes;
}

unsigned ConstantMemory::place(Id id, unsigned words, const std::vector<std::uint32_t>* contents) {
  const auto [entry, isNew] = offsets_.try_emplace(id, static_cast<unsigned>(words_.size()));
  if (isNew) {
    if (contents != nullptr) words_.insert(words_.end(), contents->begin(), contents->end());
    words_.resize(entry->second + words);
  }
  return entry->second;
}

Operand ConstantMemory::load(Maths& emit, unsigned offset, std::span<const Step> steps) {
  Reach reach;
  for (const Step& step : steps) reach.emplace_back(step.stride, step.count);
  if (!reach.empty()) indexedLoads_[offset].insert(reach);
  const auto bytes = static_cast<std::int32_t>(4 * offset);
  return emit.load(emit.address(isa::OperandKind::Constant, bytesOf(emit, steps), bytes),
                   isa::Type::U32, true);
}

std::vector<bool> ConstantMemory::wordsReadBy(const ir::Function& function) const {
  std::vector<bool> read(words_.size());
  for (const ir::Block& block : function.blocks) {
    for (const ir::Instruction& instruction : block.instructions) {
      const Operand& address = instruction.src[0];
      if (address.kind != isa::OperandKind::Constant) continue;
      const unsigned offset = address.bits / 4;
      read[offset] = true;
      if (address.width == 0) continue;
      for (const Reach& reach : indexedLoads_.at(offset)) mark(read, offset, reach);
    }
  }
  return read;
}

}  // namespace warploom::toolchain::spirv
