#include <optional>

#include "tlm/isa/table.hpp"
#include "toolchain/analysis/definitions.hpp"
#include "toolchain/analysis/ranges.hpp"
#include "toolchain/passes/passes.hpp"

namespace warploom::toolchain::ir {
namespace {

using enum isa::Opcode;
using isa::Slot;
using isa::Type;

constexpr Operand kSignBit = immediate(0x8000'0000);
constexpr Operand kMagnitudeBits = immediate(0x7fff'ffff);

bool flushes(const Instruction& instruction) {
  return instruction.modifiers.flush || instruction.opcode == Fmad;
}

// The source of an instruction that only passes a float on: x + -0, or a conversion to itself.
const Operand* passedOn(const Instruction& instruction) {
  const isa::Modifiers& modifiers = instruction.modifiers;
  const bool addsNothing = instruction.opcode == Fadd && instruction.src[1] == kSignBit &&
                           modifiers.rounding != isa::Rounding::Down;
  const bool convertsNothing = instruction.opcode == Cvt && modifiers.type == Type::F32 &&
                               modifiers.sourceType == Type::F32 && !modifiers.integral;
  return (addsNothing || convertsNothing) && instruction.src[0].isRegister() ? &instruction.src[0]
                                                                             : nullptr;
}

// Each rule rewrites the user in place. What it absorbed is left for removeDeadCode.
class Combiner {
 public:
  Combiner(Function& function, const Config& config)
      : function_(function), config_(config), definitions_(function), ranges_(function, config) {}

  void run() {
    for (block_ = 0; block_ < function_.blockCount(); ++block_) {
      for (Instruction& instruction : function_.blocks[block_].instructions) {
        absorbSigns(instruction);
        if (instruction.modifiers.saturate) absorbIntoSaturation(instruction);
        for (unsigned side = 0; side < 2; ++side) {
          if (instruction.opcode == Iadd) absorbProduct(instruction, side);
          if (instruction.opcode == Plop) absorbComparison(instruction, side);
        }
      }
    }
  }

 private:
  [[nodiscard]] const Instruction* privateSource(const Operand& source) const {
    if (source.width != 1 || !definitions_.isPrivate(source.value(), block_)) return nullptr;
    return definitions_.of(source.value());
  }

  // If `word` is another word with its sign changed, that word and the change.
  [[nodiscard]] std::optional<Operand> signChange(Value word, const Instruction& user,
                                                  bool isSingle) const {
    const Instruction* maker = definitions_.of(word);
    if (maker == nullptr) return std::nullopt;
    const Operand& source = maker->src[0];
    if (source.isRegister() && source.isPlain()) {
      if (maker->opcode == Xor && maker->src[1] == kSignBit) return negated(source);
      if (maker->opcode == And && maker->src[1] == kMagnitudeBits) return absolute(source);
    }
    if (!isSingle || passedOn(*maker) == nullptr || maker->modifiers.saturate) return std::nullopt;
    return flushes(user) || !flushes(*maker) ? std::optional(source) : std::nullopt;
  }

  void absorbSigns(Instruction& user) const {
    for (unsigned position = 0; position < user.src.size(); ++position) {
      const Slot slot = isa::info(user.opcode).src[position];
      const Type converted = slot == Slot::Converted ? user.modifiers.sourceType : Type::U32;
      const bool isSingle = slot == Slot::Float || converted == Type::F32;
      Operand& source = user.src[position];
      const bool isDouble = slot == Slot::Double || converted == Type::F64;
      if (!source.isRegister() || (!isSingle && !isDouble)) continue;
      Value& top = source.values().back();
      while (const std::optional<Operand> inner = signChange(top, user, isSingle)) {
        top = inner->value();
        if (!source.absolute) source.negate = source.negate != inner->negate;
        source.absolute |= inner->absolute;
      }
    }
  }

  static void replace(Instruction& user, const Instruction& absorbed) {
    user.opcode = absorbed.opcode;
    user.src = absorbed.src;
    user.modifiers = absorbed.modifiers;
  }

  void absorbIntoSaturation(Instruction& clamp) const {
    const Operand* source = passedOn(clamp);
    const Instruction* maker = source != nullptr ? privateSource(*source) : nullptr;
    if (maker == nullptr || !source->isPlain()) return;
    const isa::OpcodeInfo& info = isa::info(maker->opcode);
    if (info.flops == 0 || (info.modifiers & isa::modifier::kSaturate) == 0) return;
    if (flushes(clamp) && !flushes(*maker)) return;
    replace(clamp, *maker);
    clamp.modifiers.saturate = true;
  }

  void absorbProduct(Instruction& sum, unsigned side) const {
    const Instruction* maker = privateSource(sum.src[side]);
    const Operand addend = sum.src[1 - side];
    if (maker == nullptr || sum.src[side].negate || addend.negate) return;
    const bool multiplies =
        maker->opcode == Imad || maker->opcode == Imad24 || maker->opcode == Imad16;
    if (multiplies && maker->src[2] == immediate(0)) {
      // Two immediates would not fit.
      if (addend.isImmediate() && maker->src[1].isImmediate()) return;
      replace(sum, *maker);
      sum.src[2] = addend;
    } else if (maker->opcode == Shl && !addend.isImmediate() && !config_.features.multiply32) {
      const auto& [word, count, unused] = maker->src;
      if (!count.isImmediate() || count.bits >= 24 || !ranges_.of(word).fitsUnsigned(24)) return;
      sum.opcode = Imad24;
      sum.src = {word, immediate(1U << count.bits), addend};
    }
  }

  void absorbComparison(Instruction& logic, unsigned side) const {
    const Instruction* maker = privateSource(logic.src[side]);
    if (maker == nullptr || logic.src[side].negate) return;
    if (maker->opcode != Isetp && maker->opcode != Fsetp && maker->opcode != Dsetp) return;
    if (maker->modifiers.logic != isa::Logic::And || maker->src[2] != immediate(1)) return;
    const Operand other = logic.src[1 - side];
    const isa::Logic operation = logic.modifiers.logic;
    replace(logic, *maker);
    logic.src[2] = other;
    logic.modifiers.logic = operation;
  }

  Function& function_;
  const Config& config_;
  Definitions definitions_;
  Ranges ranges_;
  BlockId block_ = kEntry;
};

}  // namespace

void combineInstructions(Function& function, const Config& config) {
  Combiner(function, config).run();
}

}  // namespace warploom::toolchain::ir
