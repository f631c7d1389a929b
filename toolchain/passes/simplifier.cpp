#include "toolchain/passes/simplifier.hpp"

#include <algorithm>
#include <utility>

#include "tlm/isa/number_types.hpp"
#include "toolchain/ir/effects.hpp"
#include "toolchain/passes/evaluate.hpp"

namespace warploom::toolchain::ir {
namespace {

using isa::Opcode;
using isa::Slot;

constexpr std::uint32_t kSignBit = 0x8000'0000;

// The immediate that means the same in this slot without negate and absolute.
Operand plainImmediate(const Operand& source, Slot slot, Opcode user) {
  std::uint32_t bits = source.bits;
  if (slot == Slot::Predicate) return immediate((bits != 0) != source.negate ? 1 : 0);
  if (source.absolute) bits &= ~kSignBit;
  if (!source.negate) return immediate(bits);
  if (slot == Slot::Float) return immediate(bits ^ kSignBit);
  if (isa::worksOnHalves(user)) return immediate(bits ^ isa::kHalfSigns);
  return immediate(user == Opcode::Iadd ? 0 - bits : ~bits);
}

bool takesImmediate(Slot slot) {
  return slot == Slot::Word || slot == Slot::Negatable || slot == Slot::Float ||
         slot == Slot::Predicate;
}

}  // namespace

void simplify(Function& function, const Config& config, Multiplies multiplies) {
  Simplifier(function, config, multiplies).run();
}

std::size_t Simplifier::SameComputation::operator()(const Instruction* instruction) const {
  auto hash = static_cast<std::size_t>(instruction->opcode);
  for (const Operand& source : instruction->src) {
    hash = (hash * 1'000'003 + source.value()) * 1'000'003 + source.bits;
  }
  return hash;
}

bool Simplifier::SameComputation::operator()(const Instruction* a, const Instruction* b) const {
  return a->opcode == b->opcode && a->src == b->src && a->modifiers == b->modifiers &&
         a->dst[0].kind == b->dst[0].kind && a->dst[1].kind == b->dst[1].kind;
}

Simplifier::Simplifier(Function& function, const Config& config, Multiplies multiplies)
    : function_(function),
      config_(config),
      multiplies_(multiplies),
      dominators_(function),
      before_(function),
      ranges_(function, config),
      known_(function.valueCount()) {}

void Simplifier::run() {
  for (const BlockId id : dominators_.preorder()) {
    block_ = id;
    rewriteBlock(function_.blocks[id]);
  }
  for (Block& block : function_.blocks) {
    for (Phi& phi : block.phis) {
      for (Phi::Input& input : phi.inputs) input.value = resolve(input.value);
    }
  }
  std::vector<Instruction>& entry = function_.blocks[kEntry].instructions;
  entry.insert(entry.begin(), fixedValues_.begin(), fixedValues_.end());
}

void Simplifier::rewriteBlock(Block& block) {
  std::erase_if(block.phis, [this](const Phi& phi) { return removeIfTrivial(phi); });
  const std::vector<Instruction> instructions = std::exchange(block.instructions, {});
  block.instructions.reserve(instructions.size());
  for (const Instruction& instruction : instructions) {
    line_ = instruction.line;
    process(instruction);
  }
  Operand& condition = block.terminator.condition;
  condition = resolve(condition, Slot::Predicate, Opcode::Bra);
}

bool Simplifier::removeIfTrivial(const Phi& phi) {
  Value only = kNoValue;
  for (const Phi::Input& input : phi.inputs) {
    const Value value = resolve(input.value);
    if (value == phi.result || value == only) continue;
    if (only != kNoValue) return false;
    only = value;
  }
  known_[phi.result].alias = only;
  return true;
}

Operand Simplifier::compute(Opcode opcode, std::initializer_list<Operand> sources,
                            const isa::Modifiers& modifiers) {
  const Slot slot = isa::info(opcode).dst[0];
  const Operand result = function_.operand(addValue(slot == Slot::Predicate));
  Instruction instruction{.opcode = opcode, .dst = {result}, .modifiers = modifiers, .line = line_};
  std::ranges::copy(sources, instruction.src.begin());
  process(instruction);
  return resolve(result, slot, opcode);
}

const Instruction* Simplifier::madeBy(const Operand& operand, Opcode opcode) const {
  if (operand.width != 1 || operand.isMemory()) return nullptr;
  const Instruction* definition = known_[operand.value()].definition;
  return definition != nullptr && definition->opcode == opcode ? definition : nullptr;
}

void Simplifier::process(Instruction instruction) {
  const Operand& result = instruction.dst[0];
  const bool copies = instruction.opcode == Opcode::Mov;
  for (unsigned position = 0; position < instruction.src.size(); ++position) {
    const Slot slot = copies && result.isPredicate() ? Slot::Predicate
                                                     : isa::info(instruction.opcode).src[position];
    instruction.src[position] = resolve(instruction.src[position], slot, instruction.opcode);
  }
  if (copies && instruction.src[0].kind != isa::OperandKind::Special) {
    bind(result.value(), instruction.src[0]);
    return;
  }
  ranges_.update(instruction);
  if (!isPure(instruction)) {
    function_.blocks[block_].instructions.push_back(instruction);
  } else if (const std::optional<Operand> equivalent = findEquivalent(instruction)) {
    bind(result.value(), *equivalent);
  } else if (!foldConstants(instruction)) {
    shareOrAppend(instruction);
  }
}

bool Simplifier::foldConstants(const Instruction& instruction) {
  if (instruction.opcode == Opcode::Mov || instruction.src[0].isMemory()) return false;
  std::array<std::uint64_t, 3> sources{};
  for (unsigned position = 0; position < sources.size(); ++position) {
    const Operand& source = instruction.src[position];
    sources[position] = source.bits;
    for (unsigned word = 0; word < source.width; ++word) {
      const Instruction* move = madeBy(part(source, word), Opcode::Mov);
      if (move == nullptr || !move->src[0].isImmediate()) return false;
      sources[position] |= std::uint64_t{move->src[0].bits} << (32 * word);
    }
  }
  const Outcome outcome = evaluate(instruction, sources);
  for (const Operand& result : instruction.dst) {
    std::uint64_t bits = result.isPredicate() ? (outcome.predicate ? 1 : 0) : outcome.bits;
    for (const Value value : result.values()) {
      bind(value, immediate(static_cast<std::uint32_t>(bits)));
      bits >>= 32;
    }
  }
  return true;
}

std::optional<Operand> Simplifier::findEquivalent(const Instruction& instruction) {
  if (instruction.dst[0].width != 1 || !instruction.dst[1].isNone()) return std::nullopt;
  if (const Range known = range(instruction.dst[0]); known.isConstant()) {
    return immediate(static_cast<std::uint32_t>(known.low));
  }
  if (instruction.src[0].width + instruction.src[1].width + instruction.src[2].width == 0) {
    return std::nullopt;  // The rules need not cope with what is about to be folded.
  }
  if (auto equivalent = applyIdentities(*this, instruction)) return equivalent;
  const bool lowers = multiplies_ == Multiplies::Lower && !config_.features.multiply32;
  if (lowers && instruction.opcode == Opcode::Imad) return lowerMultiply(*this, instruction);
  return std::nullopt;
}

void Simplifier::shareOrAppend(const Instruction& instruction) {
  if (const auto earlier = available_.find(&instruction); earlier != available_.end()) {
    if (dominators_.dominates(earlier->second, block_)) {
      for (unsigned position = 0; position < instruction.dst.size(); ++position) {
        const Operand& result = instruction.dst[position];
        for (unsigned word = 0; word < result.width; ++word) {
          known_[result.parts[word]].alias = earlier->first->dst[position].parts[word];
        }
      }
      return;
    }
    available_.erase(earlier);  // In preorder, it will never dominate again.
  }
  const Instruction* kept = &pure_.emplace_back(instruction);
  const bool isFixed = isRematerialisable(instruction);
  available_.emplace(kept, isFixed ? kEntry : block_);
  instruction.forEachResult([&](Value value) { known_[value].definition = kept; });
  (isFixed ? fixedValues_ : function_.blocks[block_].instructions).push_back(instruction);
}

void Simplifier::bind(Value value, const Operand& equivalent) {
  if (equivalent.isImmediate()) {
    const Value shared = constant((equivalent.negate ? equivalent.bits ^ 1 : equivalent.bits),
                                  function_.isPredicate(value));
    known_[value].alias = shared;
  } else if (equivalent.negate) {
    shareOrAppend(
        {.opcode = Opcode::Mov, .dst = {predicate(value)}, .src = {equivalent}, .line = line_});
  } else {
    known_[value].alias = equivalent.value();
  }
}

Value Simplifier::constant(std::uint32_t bits, bool isPredicate) {
  Value& value = constants_[std::uint64_t{bits} * 2 + (isPredicate ? 1 : 0)];
  if (value != kNoValue) return value;
  value = addValue(isPredicate);
  const Instruction& move = pure_.emplace_back(Instruction{
      .opcode = Opcode::Mov, .dst = {function_.operand(value)}, .src = {immediate(bits)}});
  known_[value].definition = &move;
  ranges_.update(move);
  fixedValues_.push_back(move);
  return value;
}

Value Simplifier::addValue(bool isPredicate) {
  known_.emplace_back();
  return function_.addValue(isPredicate);
}

Value Simplifier::resolve(Value value) const {
  while (known_[value].alias != kNoValue) value = known_[value].alias;
  return value;
}

// Looks through copies, and where the slot allows, through constants and negated predicates.
Operand Simplifier::resolve(Operand source, Slot slot, Opcode user) const {
  for (Value& value : source.values()) value = resolve(value);
  if (!takesImmediate(slot)) return source;
  const Instruction* move = madeBy(source, Opcode::Mov);
  if (move != nullptr && move->src[0].kind != isa::OperandKind::Special) {
    Operand moved = move->src[0];
    moved.negate = moved.negate != source.negate;
    moved.absolute = source.absolute;
    source = moved;
  }
  return source.isImmediate() ? plainImmediate(source, slot, user) : source;
}

}  // namespace warploom::toolchain::ir
