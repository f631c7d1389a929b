#include "platform/check/register_taints.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>

#include "tlm/isa/number_types.hpp"

namespace warploom::check {
namespace {

using isa::Decoded;
using isa::LaneMask;
using isa::Opcode;
using isa::OperandKind;

// Tries the instruction's own arithmetic on other operands, to learn which of them matter.
class Trial {
 public:
  explicit Trial(const Step& step) : step_(step) {
    const Decoded& decoded = step.decoded;
    for (unsigned position = 0; position < operands_.source.size(); ++position) {
      const isa::Operand& operand = step.instruction.src[position];
      operands_.source[position] = decoded.sources[position].in(step.warp);
      if (operand.kind == OperandKind::Predicate) {
        operands_.predicate[position] = step.warp.read(operand);
      } else if (operand.kind == OperandKind::Special) {
        operands_.source[position] =
            isa::readSpecial(static_cast<isa::Special>(operand.value), step.warp, 0, special_);
      } else if (operand.kind == OperandKind::Shared) {
        operands_.source[position] = fetchShared(position);
      }
    }
    operands_.result = result_.data()->words.data();
    operands_.mask = step.mask;
    operands_.lanes = step.warp.lanes;
  }

  // Constant memory is out of an observer's reach.
  [[nodiscard]] bool isPossible() const {
    return step_.decoded.isArithmetic() && step_.decoded.constantSource == Decoded::kAbsent;
  }

  LaneMask lanesWherePredicateMatters(unsigned position) {
    return run(position, 0) ^ run(position, ~LaneMask{0});
  }

  // For each lane of a shuffle, the one whose value it gets.
  isa::Row shuffledLanes() {
    std::iota(replaced_.words.begin(), replaced_.words.end(), 0);
    isa::LaneOperands operands = operands_;
    operands.source[0] = replaced_.words.data();
    step_.decoded.function(step_.instruction, operands);
    return result_[0];
  }

  // As And and Or see it.
  [[nodiscard]] std::uint32_t bitsOf(unsigned position, unsigned lane) const {
    return operands_.source[position][lane] ^ (step_.instruction.src[position].negate ? ~0U : 0);
  }

  // The bits of the result that differ between `bits` of a one-word source being clear and set.
  // A predicate or a second word that differs counts as all.
  std::uint32_t reachOf(unsigned position, unsigned lane, std::uint32_t bits) {
    const auto resultFor = [&](std::uint32_t value) {
      replaced_.words[lane] = value;
      isa::LaneOperands operands = operands_;
      operands.source[position] = replaced_.words.data();
      operands.mask = isa::bit(lane);
      step_.decoded.function(step_.instruction, operands);
      return std::pair(operands.result[lane], std::pair(operands.result[operands.lanes + lane],
                                                        operands.predicateResult & operands.mask));
    };
    const auto clear = resultFor(operands_.source[position][lane] & ~bits);
    const auto set = resultFor(operands_.source[position][lane] | bits);
    return clear.second == set.second ? clear.first ^ set.first : ~0U;
  }

 private:
  LaneMask run(unsigned position, LaneMask predicate) {
    isa::LaneOperands operands = operands_;
    operands.predicate[position] = predicate;
    step_.decoded.function(step_.instruction, operands);
    return operands.predicateResult;
  }

  const std::uint32_t* fetchShared(unsigned position) {
    const std::vector<std::uint8_t>& shared = step_.block().shared;
    for (const unsigned lane : isa::BitsOf(step_.mask)) {
      const std::uint64_t address = step_.addressOf(position, lane).value;
      if (address + 4 <= shared.size()) std::memcpy(&fetched_.words[lane], &shared[address], 4);
    }
    return fetched_.words.data();
  }

  isa::Row fetched_;
  isa::UniformRow special_;
  isa::Row replaced_;
  std::array<isa::Row, 2> result_;
  isa::LaneOperands operands_;
  const Step& step_;
};

bool isLogic(Opcode opcode) {
  return opcode == Opcode::Plop || opcode == Opcode::Isetp || opcode == Opcode::Fsetp ||
         opcode == Opcode::Dsetp;
}

using Sources = std::array<const Taint*, 3>;

bool movesBits(const isa::Instruction& instruction, unsigned position) {
  switch (instruction.opcode) {
    case Opcode::And:
    case Opcode::Or:
    case Opcode::Xor: return true;
    case Opcode::Shl:
    case Opcode::Shr: return position == 0;
    case Opcode::Cvt:
      return !isa::isFloatingPoint(instruction.modifiers.type) &&
             !isa::isFloatingPoint(instruction.modifiers.sourceType);
    default: return false;
  }
}

// It is being packed into a word or taken from one, beside members that are defined.
bool isPartOfPadding(const Taint& taint) {
  return taint.kind == Taint::Kind::Padding && (taint.bytes < 4 || taint.bits != ~0U);
}

// The bits of the result that a source's undefined bits reach.
std::uint32_t bitsAfter(const Step& step, Trial& trial, const Sources& sources, unsigned position,
                        unsigned lane) {
  const Opcode opcode = step.instruction.opcode;
  const Taint& taint = *sources[position];
  const bool hasDefinedMembers =
      isPartOfPadding(taint) && taint.bits != ~0U && taint.bits != bitsOfBytes(taint.bytes);
  const bool moves = movesBits(step.instruction, position);
  if (step.instruction.src[position].kind == OperandKind::Predicate) return ~0U;
  if (isa::worksOnHalves(opcode))
    return ((taint.bits & 0xffff) != 0 ? 0xffffU : 0) | (taint.bits > 0xffff ? 0xffff'0000 : 0);
  if (!trial.isPossible() || isa::sourceWidth(step.instruction, position) > 1)
    return hasDefinedMembers || (moves && isPartOfPadding(taint)) ? 0 : ~0U;

  if (opcode == Opcode::Xor) return taint.bits;
  if (opcode == Opcode::And || opcode == Opcode::Or) {
    const std::uint32_t other = trial.bitsOf(1 - position, lane);
    const Taint* otherTaint = sources[1 - position];
    return taint.bits & ((opcode == Opcode::And ? other : ~other) |
                         (otherTaint != nullptr ? otherTaint->bits : 0));
  }
  if (moves) return trial.reachOf(position, lane, taint.bits);
  // Compilers compute with a whole word for the sake of one member. Carries run upwards.
  if (!hasDefinedMembers && (opcode != Opcode::Cvt || taint.bits == ~0U)) return ~0U;
  const std::uint32_t reach = trial.reachOf(position, lane, taint.bits);
  return reach | (0U - reach);
}

// What is left of a source's taint in the result. It may have no bits.
Taint after(const Step& step, Trial& trial, const Sources& sources, unsigned position,
            unsigned lane) {
  using enum Taint::Kind;
  const Opcode opcode = step.instruction.opcode;
  Taint taint = *sources[position];
  if (opcode == Opcode::Mov || opcode == Opcode::Sel || isa::isShuffle(opcode)) return taint;
  const bool fillsBitField = opcode == Opcode::Or && taint.kind == Masked;
  if (fillsBitField || (isPartOfPadding(taint) && movesBits(step.instruction, position))) {
    taint.kind = Padding;
  } else {
    taint.kind = opcode == Opcode::And ? Masked : Certain;
  }
  taint.bits = bitsAfter(step, trial, sources, position, lane);
  return taint;
}

// The result takes the origin of the first that is not mere padding.
void merge(std::optional<Taint>& result, const Taint& taint) {
  if (taint.bits == 0) return;
  const std::uint32_t bits = taint.bits | (result ? result->bits : 0);
  if (!result || (result->kind == Taint::Kind::Padding && taint.kind != Taint::Kind::Padding))
    result = taint;
  result->bits = bits;
}

}  // namespace

void RegisterTaints::reset() {
  if (!isClean()) std::ranges::fill(lanes_, 0);
  taintedLocations_ = 0;
}

const Taint* RegisterTaints::find(const isa::Operand& operand, unsigned lane, unsigned word) const {
  if (operand.kind == OperandKind::Predicate)
    return operand.index == isa::kTruePredicate ? nullptr : at(operand.index, lane);
  const bool namesRegister = (operand.kind == OperandKind::Register || operand.isMemory()) &&
                             operand.index != isa::kZeroRegister;
  return namesRegister ? at(locationOf(operand.index + word), lane) : nullptr;
}

void RegisterTaints::set(Location location, unsigned lane, const Taint& taint) {
  lanes_.resize(kSharedOperand + 1);
  taints_.resize(kSharedOperand + 1);
  taints_[location].resize(isa::kMaxLanes);
  taints_[location][lane] = taint;
  if (lanes_[location] == 0) ++taintedLocations_;
  lanes_[location] |= isa::bit(lane);
}

void RegisterTaints::clear(Location location, LaneMask lanes) {
  if (isClean() || lanes_[location] == 0) return;
  lanes_[location] &= ~lanes;
  if (lanes_[location] == 0) --taintedLocations_;
}

void RegisterTaints::propagate(const Step& step) {
  if (isClean()) return;
  const Decoded& decoded = step.decoded;
  const isa::Instruction& instruction = step.instruction;
  const Opcode opcode = instruction.opcode;
  const auto isTainted = [&](Location location) { return lanes_[location] != 0; };
  if (!isTainted(kSharedOperand) && std::ranges::none_of(decoded.readsAndWrites, isTainted)) return;

  // For each source, the lanes in which it bears on the result.
  std::array<LaneMask, 3> matters{step.mask, step.mask, step.mask};
  Trial trial(step);
  std::optional<isa::Row> shuffled;
  if (opcode == Opcode::Sel) {
    matters[0] &= step.warp.read(instruction.src[2]);
    matters[1] &= ~matters[0];
  } else if (isa::isShuffle(opcode)) {
    if (trial.isPossible()) shuffled = trial.shuffledLanes();
    if (!shuffled) matters[0] = 0;
  } else if (isLogic(opcode)) {
    for (const unsigned position : isa::BitsOf(decoded.predicateSources))
      matters[position] &= trial.isPossible() ? trial.lanesWherePredicateMatters(position) : 0;
    if (opcode != Opcode::Plop && instruction.modifiers.logic != isa::Logic::Xor) {
      const LaneMask other = step.warp.read(instruction.src[2]);
      matters[0] = matters[1] &= instruction.modifiers.logic == isa::Logic::And ? other : ~other;
    }
  }

  std::array<std::optional<Taint>, isa::kMaxLanes> results;
  for (const unsigned lane : isa::BitsOf(step.mask)) {
    const Sources sources{
        ofSource(step, 0, shuffled ? shuffled->words[lane] % step.warp.lanes : lane),
        ofSource(step, 1, lane), ofSource(step, 2, lane)};
    // One that settles the result must itself be defined.
    const bool isAllSuspect =
        isLogic(opcode) && (opcode == Opcode::Plop ? sources[0] && sources[1]
                                                   : sources[2] && (sources[0] || sources[1]));
    for (unsigned position = 0; position < sources.size(); ++position) {
      if (sources[position] != nullptr &&
          (isAllSuspect || (matters[position] & isa::bit(lane)) != 0))
        merge(results[lane], after(step, trial, sources, position, lane));
    }
  }

  clear(kSharedOperand, ~LaneMask{0});
  for (const Location location : decoded.writes) {
    clear(location, step.mask);
    if (isa::isShuffle(opcode) && location < Decoded::kFirstRegister) continue;
    for (const unsigned lane : isa::BitsOf(step.mask)) {
      if (results[lane]) set(location, lane, *results[lane]);
    }
  }
}

const Taint* RegisterTaints::at(Location location, unsigned lane) const {
  return !isClean() && (lanes_[location] & isa::bit(lane)) != 0 ? &taints_[location][lane]
                                                                : nullptr;
}

const Taint* RegisterTaints::ofSource(const Step& step, unsigned position, unsigned lane) const {
  const isa::Operand& operand = step.instruction.src[position];
  if (position == step.decoded.sharedSource) return at(kSharedOperand, lane);
  if (operand.kind == OperandKind::Predicate) return find(operand, lane);
  if (operand.kind != OperandKind::Register) return nullptr;
  for (unsigned word = 0; word < isa::sourceWidth(step.instruction, position); ++word) {
    if (const Taint* taint = find(operand, lane, word)) return taint;
  }
  return nullptr;
}

}  // namespace warploom::check
