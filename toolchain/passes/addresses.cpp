#include <optional>

#include "toolchain/analysis/definitions.hpp"
#include "toolchain/analysis/ranges.hpp"
#include "toolchain/passes/passes.hpp"

namespace warploom::toolchain::ir {
namespace {

using enum isa::Opcode;

bool addsImmediate(const Instruction& instruction) {
  return instruction.src[0].isRegister() && instruction.src[0].isPlain() &&
         instruction.src[1].isImmediate();
}

// Reaching behind a loop's increment would keep the old pointer alive beside the new.
const Instruction* stepBehind(const Definitions& definitions, Value base) {
  return definitions.feedsPhi(base) ? nullptr : definitions.of(base);
}

bool foldNarrow(Operand& address, const Definitions& definitions, const Ranges& ranges) {
  if (const Instruction* move = definitions.of(address.value(), Mov);
      move != nullptr && move->src[0].isImmediate()) {
    const std::uint32_t whole = address.bits + move->src[0].bits;
    // Without a base, the upper half of the space would read as a negative offset.
    if (static_cast<std::int32_t>(whole) >= 0) address = {.kind = address.kind, .bits = whole};
    return false;
  }
  const Instruction* sum = stepBehind(definitions, address.value());
  if (sum == nullptr || !addsImmediate(*sum)) return false;
  const std::uint32_t term = sum->src[1].bits;
  const bool disjointOr = sum->opcode == Or && (ranges.of(sum->src[0]).possibleBits() & term) == 0;
  if (sum->opcode != Iadd && !disjointOr) return false;
  address.parts[0] = sum->src[0].value();
  address.bits += term;
  return true;
}

bool foldWide(Operand& address, const Definitions& definitions) {
  const Instruction* low = stepBehind(definitions, address.parts[0]);
  const Instruction* high = definitions.of(address.parts[1], Iaddc);
  if (low == nullptr || high == nullptr || low->opcode != Iaddc) return false;
  if (!addsImmediate(*low) || !addsImmediate(*high)) return false;
  if (low->src[2] != immediate(0) || high->src[2] != low->dst[1]) return false;
  const auto offset = static_cast<std::int64_t>(
      (std::uint64_t{high->src[1].bits} << 32 | low->src[1].bits) +
      static_cast<std::uint64_t>(static_cast<std::int32_t>(address.bits)));
  if (offset != static_cast<std::int32_t>(offset)) return false;
  address.parts = {low->src[0].value(), high->src[0].value()};
  address.bits = static_cast<std::uint32_t>(offset);
  return true;
}

}  // namespace

void foldAddresses(Function& function, const Config& config) {
  const Definitions definitions(function);
  const Ranges ranges(function, config);
  for (Block& block : function.blocks) {
    for (Instruction& instruction : block.instructions) {
      Operand& address = instruction.src[0];
      bool folded = address.isMemory() && address.width != 0;
      while (folded) {
        folded = address.width == 1 ? foldNarrow(address, definitions, ranges)
                                    : foldWide(address, definitions);
      }
    }
  }
}

}  // namespace warploom::toolchain::ir
