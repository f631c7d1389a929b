#include "rtl/sp_job.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

namespace warploom::rtl {
namespace {

using isa::OperandKind;

constexpr bool bitOf(std::uint64_t mask, unsigned index) {
  return index < isa::kMaxLanes && (mask >> index & 1) != 0;
}

}  // namespace

void SpJob::start(const isa::Decoded& decoded, const isa::LaneOperands& operands,
                  std::uint32_t control, unsigned beatLanes) {
  instruction_ = &decoded.instruction;
  control_ = control;
  mask_ = operands.mask;
  warpLanes_ = operands.lanes;
  beatLanes_ = beatLanes;
  hasWord_ = instruction_->dst[0].kind == OperandKind::Register;
  hasPredicate_ = !hasWord_ || instruction_->dst[1].kind == OperandKind::Predicate;
  for (unsigned position = 0; position < sources_.size(); ++position) {
    const OperandKind kind = instruction_->src[position].kind;
    predicates_[position] = kind == OperandKind::Predicate ? operands.predicate[position] : 0;
    if (kind == OperandKind::None || kind == OperandKind::Predicate) {
      std::fill_n(sources_[position].words.begin(), warpLanes_, 0);
    } else {
      std::copy_n(operands.source[position], warpLanes_, sources_[position].words.begin());
    }
  }

  isa::LaneOperands reference = operands;
  reference.result = expectedWords_.words.data();
  decoded.function(decoded.instruction, reference);
  expectedPredicates_ = reference.predicateResult;
}

// Masked-off lanes get their registers' values too. RTL that ignores the mask then shows wherever
// such a lane's result is not zero.
void SpJob::drive(unsigned beat, DatapathInputs& inputs) const {
  inputs.op = control_;
  inputs.mask = maskOf(beat);
  for (unsigned sp = 0; sp < beatLanes_; ++sp) {
    const unsigned lane = beat * beatLanes_ + sp;
    inputs.a[sp] = sourceOf(0, lane);
    inputs.b[sp] = sourceOf(1, lane);
    inputs.c[sp] = sourceOf(2, lane);
    inputs.p[sp] = (predicateOf(0, lane) ? 1 : 0) | (predicateOf(1, lane) ? 2 : 0) |
                   (predicateOf(2, lane) ? 4 : 0);
  }
}

std::optional<unsigned> SpJob::findDifference(unsigned beat, const DatapathOutputs& outputs) const {
  for (unsigned sp = 0; sp < beatLanes_; ++sp) {
    if (actual(sp, outputs) != expected(beat * beatLanes_ + sp)) return sp;
  }
  return std::nullopt;
}

std::string SpJob::describeLane(unsigned beat, unsigned sp, const DatapathOutputs& outputs) const {
  const unsigned lane = beat * beatLanes_ + sp;
  std::vector<std::string> operands;
  for (unsigned position = 0; position < sources_.size(); ++position) {
    const OperandKind kind = instruction_->src[position].kind;
    if (kind == OperandKind::None) continue;
    operands.push_back(fmt::format("{} = {}", "abc"[position],
                                   kind == OperandKind::Predicate
                                       ? fmt::to_string(predicateOf(position, lane))
                                       : describeWord(sourceOf(position, lane), position)));
  }
  return fmt::format(
      "  op_i         {:#010x}\n  operands     {}\n  RTL          {}\n  C++          {}", control_,
      fmt::join(operands, ", "), describe(actual(sp, outputs)), describe(expected(lane)));
}

void SpJob::writeBack(unsigned beat, const DatapathOutputs& outputs,
                      isa::LaneOperands& operands) const {
  const unsigned first = beat * beatLanes_;
  const isa::LaneMask mask = maskOf(beat);
  operands.predicateResult = (operands.predicateResult & ~(mask << first)) | (outputs.p & mask)
                                                                                 << first;
  if (!hasWord_) return;
  for (const unsigned sp : isa::BitsOf(mask)) operands.result[first + sp] = outputs.result[sp];
}

isa::LaneMask SpJob::maskOf(unsigned beat) const {
  return mask_ >> beat * beatLanes_ & isa::firstLanes(beatLanes_);
}

// The last beat may reach past the warp's end.
std::uint32_t SpJob::sourceOf(unsigned position, unsigned lane) const {
  return lane < warpLanes_ ? sources_[position].words[lane] : 0;
}

bool SpJob::predicateOf(unsigned position, unsigned lane) const {
  return bitOf(predicates_[position], lane);
}

SpJob::LaneResult SpJob::expected(unsigned lane) const {
  if (!bitOf(mask_, lane)) return {};
  return {true, hasWord_ ? expectedWords_.words[lane] : 0,
          hasPredicate_ && bitOf(expectedPredicates_, lane)};
}

// In an active lane, an output that the instruction does not write may hold anything.
SpJob::LaneResult SpJob::actual(unsigned sp, const DatapathOutputs& outputs) const {
  const bool active = bitOf(outputs.mask, sp);
  return {active, hasWord_ || !active ? outputs.result[sp] : 0,
          (hasPredicate_ || !active) && bitOf(outputs.p, sp)};
}

std::string SpJob::describe(const LaneResult& result) const {
  if (!result.active)
    return fmt::format("masked off, {:#010x}, predicate {}", result.word, result.predicate);
  if (!hasWord_) return fmt::format("predicate {}", result.predicate);
  const std::string word = describeWord(result.word, 0);
  return hasPredicate_ ? fmt::format("{}, predicate {}", word, result.predicate) : word;
}

// A result has the type of the first source.
std::string SpJob::describeWord(std::uint32_t word, unsigned position) const {
  if (isa::info(instruction_->opcode).src[position] != isa::Slot::Float)
    return fmt::format("{:#010x}", word);
  return fmt::format("{:#010x} ({})", word, std::bit_cast<float>(word));
}

}  // namespace warploom::rtl
