// A front end holds each half in a word of its own. It makes a pair as high * 0x10000 + low, and
// takes one apart with a mask and a shift.
#include <algorithm>
#include <optional>
#include <utility>

#include "toolchain/analysis/definitions.hpp"
#include "toolchain/passes/shader_passes.hpp"

namespace warploom::toolchain::ir {
namespace {

using enum isa::Opcode;

constexpr Operand kHighUnit = immediate(0x1'0000);
constexpr Operand kLowBits = immediate(0xffff);
constexpr Operand kHalfWidth = immediate(16);

bool makesPair(const Instruction& instruction) {
  return instruction.opcode == Imad24 && instruction.src[1] == kHighUnit &&
         !instruction.modifiers.high && instruction.src[0].isRegister() &&
         instruction.src[2].isRegister();
}

// The word that these two were taken from.
std::optional<Operand> wholeOf(const Definitions& definitions, Value lowHalf, Value highHalf) {
  const Instruction* low = definitions.of(lowHalf, And);
  const Instruction* high = definitions.of(highHalf, Shr);
  const bool fits = low != nullptr && high != nullptr && low->src[1] == kLowBits &&
                    high->src[1] == kHalfWidth && low->src[0] == high->src[0];
  return fits ? std::optional(low->src[0]) : std::nullopt;
}

struct PhiPair {
  BlockId block;
  Value low;
  Value high;
};

// One phi of pairs replaces the two, whose values are then taken from it.
void joinPhis(Function& function, const PhiPair& halves) {
  Block& block = function.blocks[halves.block];
  const auto low = std::ranges::find(block.phis, halves.low, &Phi::result);
  const auto high = std::ranges::find(block.phis, halves.high, &Phi::result);
  if (low == block.phis.end() || high == block.phis.end()) return;
  Phi pair{function.addValue(), low->inputs};
  for (Phi::Input& input : pair.inputs) {
    const Value upper = std::ranges::find(high->inputs, input.from, &Phi::Input::from)->value;
    const Value lower = std::exchange(input.value, function.addValue());
    function.blocks[input.from].instructions.push_back(
        {.opcode = Imad24, .dst = {reg(input.value)}, .src = {reg(upper), kHighUnit, reg(lower)}});
  }
  block.instructions.insert(
      block.instructions.begin(),
      {{.opcode = And, .dst = {reg(halves.low)}, .src = {reg(pair.result), kLowBits}},
       {.opcode = Shr, .dst = {reg(halves.high)}, .src = {reg(pair.result), kHalfWidth}}});
  std::erase_if(block.phis, [&](const Phi& phi) {
    return phi.result == halves.low || phi.result == halves.high;
  });
  block.phis.push_back(pair);
}

// Pairs of phis that an operation on halves reads.
std::vector<PhiPair> findPhiPairs(const Function& function) {
  const Definitions definitions(function);
  std::vector<PhiPair> found;
  const auto consider = [&](const Operand& source) {
    const Instruction* maker = source.isRegister() ? definitions.of(source.value()) : nullptr;
    if (maker == nullptr || !makesPair(*maker)) return;
    const Value low = maker->src[2].value();
    const Value high = maker->src[0].value();
    if (low != high && definitions.of(low) == nullptr && definitions.of(high) == nullptr &&
        definitions.block(low) == definitions.block(high)) {
      found.push_back({definitions.block(low), low, high});
    }
  };
  for (const Block& block : function.blocks) {
    for (const Instruction& instruction : block.instructions) {
      const isa::Opcode opcode = instruction.opcode;
      if (opcode == Hadd || opcode == Hmul || opcode == Hfma) {
        std::ranges::for_each(instruction.src, consider);
      }
    }
  }
  return found;
}

}  // namespace

bool joinHalfPairs(Function& function) {
  const std::vector<PhiPair> phis = findPhiPairs(function);
  for (const PhiPair& halves : phis) joinPhis(function, halves);

  bool hasChanged = !phis.empty();
  const Definitions definitions(function);
  for (Block& block : function.blocks) {
    for (Instruction& pair : block.instructions) {
      if (!makesPair(pair)) continue;
      if (const auto whole = wholeOf(definitions, pair.src[2].value(), pair.src[0].value())) {
        pair = {.opcode = Mov, .dst = pair.dst, .src = {*whole}, .line = pair.line};
        hasChanged = true;
      }
    }
  }
  return hasChanged;
}

}  // namespace warploom::toolchain::ir
