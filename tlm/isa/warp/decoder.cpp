#include "tlm/isa/warp/decoder.hpp"

#include <algorithm>
#include <boost/container_hash/hash.hpp>

#include "tlm/isa/encoding.hpp"

namespace warploom::isa {
namespace {

template <class List>
void addRegisters(List& list, unsigned first, unsigned count) {
  for (unsigned i = 0; i < count; ++i) list.push_back(Decoded::kFirstRegister + first + i);
}

template <class List>
void addPredicate(List& list, const Operand& operand) {
  if (operand.index != kTruePredicate) list.push_back(operand.index);
}

bool polls(const Instruction& instruction) {
  switch (instruction.opcode) {
    case Opcode::Ld: return instruction.modifiers.isVolatile || instruction.modifiers.skipsL1;
    case Opcode::Atom: return instruction.dst[0].index != kZeroRegister;
    case Opcode::Mbar: return instruction.dst[1].index != kTruePredicate;
    case Opcode::Fence: return true;  // a plain load behind it sees what others wrote
    default: return false;
  }
}

bool meets(const Instruction& instruction) {
  switch (instruction.opcode) {
    case Opcode::Shfls:
    case Opcode::Votes:
    case Opcode::Bar:
    case Opcode::Bsync:
    case Opcode::Barrive:
    case Opcode::Carrive:
    case Opcode::Cwait: return true;
    default: return unitOf(instruction) == Unit::Matrix;
  }
}

bool hasOnlyRows(const Decoded& decoded) {
  return decoded.instruction.guard == predicate(kTruePredicate) && decoded.predicateSources == 0 &&
         decoded.predicateResult == Decoded::kAbsent && decoded.specialSource == Decoded::kAbsent &&
         decoded.sharedSource == Decoded::kAbsent && decoded.constantSource == Decoded::kAbsent;
}

Plain plainnessOf(const Decoded& decoded) {
  const Instruction& instruction = decoded.instruction;
  if (instruction.opcode == Opcode::Bra) return Plain::Branch;
  if (decoded.polls || decoded.meets || decoded.readsClock) return Plain::No;
  if (decoded.isArithmetic()) {
    if (decoded.fp64Operations == 0 && hasOnlyRows(decoded)) return Plain::RowArithmetic;
    const bool hasPlainSources =
        decoded.constantSource == Decoded::kAbsent ||
        (decoded.sharedSource == Decoded::kAbsent && decoded.memoryRow != nullptr);
    const bool isPlain =
        hasPlainSources && decoded.fp64Operations == 0 && instruction.opcode != Opcode::Ipa;
    return isPlain ? Plain::Arithmetic : Plain::No;
  }
  const bool moves = instruction.opcode == Opcode::Ld || instruction.opcode == Opcode::St;
  if (!moves || bytesOf(instruction.modifiers.type) != 4) return Plain::No;
  const OperandKind space = instruction.src[0].kind;
  return space == OperandKind::Shared   ? Plain::SharedWords
         : space == OperandKind::Global ? Plain::GlobalWords
                                        : Plain::No;
}

void listReadRegisters(Decoded& decoded) {
  for (const unsigned location : decoded.readsAndWrites) {
    const unsigned index = location - Decoded::kFirstRegister;
    if (location >= Decoded::kFirstRegister &&
        std::ranges::count(decoded.readRegisters, index) == 0)
      decoded.readRegisters.push_back(index);
  }
}

}  // namespace

std::size_t Decoder::Hash::operator()(const Key& key) const {
  return boost::hash_value(std::tie(key.kernel.address, key.pc, key.words[0]));
}

const Decoded* Decoder::decode(const Kernel& kernel, Pc pc, std::span<const std::uint64_t> words) {
  if (words.size() != lengthOf(words.front())) return nullptr;
  const auto [entry, isNew] = known_.try_emplace({kernel, pc, {words.front(), words.back()}});
  if (isNew) entry->second = workOut(kernel, pc, words);
  return entry->second;
}

const Decoded* Decoder::workOut(const Kernel& kernel, Pc pc, std::span<const std::uint64_t> words) {
  const std::optional<Instruction> instruction = isa::decode(words);
  if (!instruction) return nullptr;

  Decoded decoded;
  decoded.instruction = *instruction;
  decoded.pc = pc;
  decoded.next = pc + words.size();
  decoded.unit = unitOf(*instruction);
  decoded.polls = polls(*instruction);
  decoded.meets = meets(*instruction);
  if (decoded.unit == Unit::Sp || decoded.unit == Unit::Sfu || decoded.unit == Unit::Dp) {
    decoded.function = laneFunction(*instruction);
  }
  (decoded.unit == Unit::Dp ? decoded.fp64Operations : decoded.fp32Operations) =
      info(instruction->opcode).flops;
  addPredicate(decoded.readsAndWrites, instruction->guard);
  for (unsigned position = 0; position < instruction->src.size(); ++position) {
    if (!bindSource(kernel, decoded, position)) return nullptr;
  }
  for (unsigned position = 0; position < instruction->dst.size(); ++position) {
    if (!bindResult(kernel, decoded, position)) return nullptr;
  }
  decoded.plain = plainnessOf(decoded);
  listReadRegisters(decoded);
  std::ranges::copy(decoded.writes, std::back_inserter(decoded.readsAndWrites));
  return &instructions_.emplace_back(decoded);
}

bool Decoder::bindSource(const Kernel& kernel, Decoded& decoded, unsigned position) {
  const Operand& operand = decoded.instruction.src[position];
  const unsigned width = sourceWidth(decoded.instruction, position);
  Decoded::Source& source = decoded.sources[position];
  if (operand.kind == OperandKind::Predicate) {
    decoded.predicateSources |= 1U << position;
    addPredicate(decoded.readsAndWrites, operand);
  } else if (operand.kind == OperandKind::Special) {
    decoded.specialSource = position;
    decoded.specialRow = &uniformRows_.emplace_back();
    decoded.readsClock =
        operand == special(Special::ClockLow) || operand == special(Special::ClockHigh);
  } else if (operand.kind == OperandKind::Immediate) {
    source.fixed = width == 1 ? spread(operand.value, 0) : spread(0, operand.value);
  } else if (operand.kind == OperandKind::Register || operand.isMemory()) {
    if (decoded.isArithmetic() && operand.kind == OperandKind::Shared)
      decoded.sharedSource = position;
    if (decoded.isArithmetic() && operand.kind == OperandKind::Constant)
      decoded.constantSource = position;
    if (operand.kind == OperandKind::Shared) decoded.sharedBase = operand.index;
    if (operand.index == kZeroRegister) {
      decoded.readsArgument |= operand.kind == OperandKind::Shared &&
                               operand.value - kParameterOffset < kernel.parameterBytes &&
                               (decoded.isArithmetic() || decoded.instruction.opcode == Opcode::Ld);
      source.fixed = spread(0, 0);
      if (decoded.isArithmetic() && operand.isMemory())
        decoded.memoryRow = &uniformRows_.emplace_back();
      return true;
    }
    source.offset = (kWidestOperand + operand.index) * lanes_;
    addRegisters(decoded.readsAndWrites, operand.index, width);
    return operand.index + width <= kernel.registers;
  }
  return true;
}

bool Decoder::bindResult(const Kernel& kernel, Decoded& decoded, unsigned position) const {
  const Operand& operand = decoded.instruction.dst[position];
  if (operand.kind == OperandKind::Predicate && operand.index != kTruePredicate) {
    decoded.predicateResult = operand.index;
    addPredicate(decoded.writes, operand);
  } else if (operand.kind == OperandKind::Register && operand.index != kZeroRegister) {
    const unsigned width = destinationWidth(decoded.instruction, position);
    decoded.resultOffset = (kWidestOperand + operand.index) * lanes_;
    addRegisters(decoded.writes, operand.index, width);
    return operand.index + width <= kernel.registers;
  }
  return true;
}

const std::uint32_t* Decoder::spread(std::uint32_t low, std::uint32_t high) {
  Rows& rows = immediates_[std::uint64_t{high} << 32 | low];
  if (rows.empty()) {
    rows.assign(kWidestOperand * lanes_, high);
    std::fill_n(rows.begin(), lanes_, low);
  }
  return rows.data();
}

}  // namespace warploom::isa
