#include "toolchain/analysis/ranges.hpp"

#include <algorithm>
#include <bit>

namespace warploom::toolchain::ir {
namespace {

using isa::Opcode;
using isa::Type;

// After so many sweeps over the function, nothing is assumed of what goes round a loop.
constexpr unsigned kHopefulSweeps = 6;

// A result that may have wrapped round keeps only its zeros.
Range wrapped(std::int64_t low, std::int64_t high, unsigned trailingZeros = 0) {
  Range range = Range{low, high}.within({}) ? Range{low, high} : Range{};
  range.trailingZeros = std::min(trailingZeros, 32U);
  return range;
}

Range exactly(std::uint32_t bits) {
  const auto value = static_cast<std::int32_t>(bits);
  return {value, value, static_cast<unsigned>(std::countr_zero(bits))};
}

Range either(const Range& a, const Range& b) {
  return {std::min(a.low, b.low), std::max(a.high, b.high),
          std::min(a.trailingZeros, b.trailingZeros)};
}

Range sum(const Range& a, const Range& b) {
  return wrapped(a.low + b.low, a.high + b.high, std::min(a.trailingZeros, b.trailingZeros));
}

// All 64 bits of it.
Range product(const Range& a, const Range& b) {
  const auto [low, high] =
      std::minmax({a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high});
  return {low, high, a.trailingZeros + b.trailingZeros};
}

Range withBits(std::uint32_t possible) {
  const Range all = exactly(possible);
  return all.isNatural() ? Range{0, all.high, all.trailingZeros}
                         : Range{.trailingZeros = all.trailingZeros};
}

Range half(const Range& word, bool high) {
  return withBits(high ? word.possibleBits() >> 16 : word.possibleBits() & 0xffff);
}

Range shiftedLeft(const Range& a, const Range& count) {
  if (!count.isConstant() || !count.fitsUnsigned(5)) return {.trailingZeros = a.trailingZeros};
  const std::int64_t factor = std::int64_t{1} << count.low;
  return wrapped(a.low * factor, a.high * factor, a.trailingZeros + count.low);
}

Range shiftedRight(const Range& a, const Range& count, bool arithmetic) {
  const bool keepsSign = arithmetic || a.isNatural();
  if (!count.isConstant() || !count.fitsUnsigned(5)) {
    return keepsSign ? either(a, {0, 0}) : Range{};
  }
  return keepsSign ? Range{a.low >> count.low, a.high >> count.low}
                   : withBits(a.possibleBits() >> count.low);
}

Range multiplied(const Instruction& instruction, const Range& a, const Range& b) {
  const isa::Modifiers& modifiers = instruction.modifiers;
  const bool isSigned = modifiers.type == Type::S32;
  const Range full = product(a, b);
  if (instruction.opcode == Opcode::Imad16) {
    return product(half(a, modifiers.highA), half(b, modifiers.highB));
  }
  if (instruction.opcode == Opcode::Imad24) {
    const bool fits =
        isSigned ? a.fitsSigned(24) && b.fitsSigned(24) : a.fitsUnsigned(24) && b.fitsUnsigned(24);
    return fits && !modifiers.high ? full : Range{};
  }
  if (!modifiers.high) return full;
  const bool readAsSigned = isSigned || (a.isNatural() && b.isNatural());
  return readAsSigned ? Range{full.low >> 32, full.high >> 32} : Range{};
}

Range extreme(const Instruction& instruction, const Range& a, const Range& b) {
  Range range = either(a, b);
  if (instruction.modifiers.type == Type::S32 || range.isNatural()) {
    if (instruction.opcode == Opcode::Imin) range.high = std::min(a.high, b.high);
    if (instruction.opcode == Opcode::Imax) range.low = std::max(a.low, b.low);
  } else if (instruction.opcode == Opcode::Imin && (a.isNatural() || b.isNatural())) {
    range = {0, a.isNatural() ? a.high : b.high};
  }
  return range;
}

}  // namespace

std::uint32_t Range::possibleBits() const {
  if (isConstant()) return static_cast<std::uint32_t>(low);
  const std::uint64_t top = isNatural() ? std::bit_ceil(static_cast<std::uint64_t>(high) + 1) : 0;
  return static_cast<std::uint32_t>((top - 1) >> trailingZeros << trailingZeros);
}

Range rangeOf(Type type) {
  switch (type) {
    case Type::U8: return {0, 0xff};
    case Type::S8: return {-0x80, 0x7f};
    case Type::U16: return {0, 0xffff};
    case Type::S16: return {-0x8000, 0x7fff};
    default: return {};
  }
}

Ranges::Ranges(const Function& function, const Config& config)
    : config_(config),
      maxThreads_(function.maxThreads != 0 ? function.maxThreads : config.limits.threadsPerBlock),
      ranges_(function.valueCount()) {
  bool unsettled = true;
  for (unsigned sweep = 0; unsettled; ++sweep) {
    unsettled = false;
    for (BlockId id = 0; id < function.blockCount(); ++id) {
      for (const Phi& phi : function.blocks[id].phis) unsettled |= updatePhi(phi, id, sweep);
      for (const Instruction& instruction : function.blocks[id].instructions) update(instruction);
    }
  }
}

// Returns whether another sweep is needed. A bound that moves in a loop is given up at once.
bool Ranges::updatePhi(const Phi& phi, BlockId block, unsigned sweep) {
  std::optional<Range> range;
  bool loops = false;
  for (const auto& [from, value] : phi.inputs) {
    loops |= from >= block;
    if (ranges_[value]) range = either(range.value_or(*ranges_[value]), *ranges_[value]);
  }
  const std::optional<Range> before = ranges_[phi.result];
  if (loops && before) {
    range = sweep < kHopefulSweeps ? either(*range, *before) : Range{};
    if (range->low < before->low) range->low = Range{}.low;
    if (range->high > before->high) range->high = Range{}.high;
  }
  ranges_[phi.result] = range;
  return loops && range != before;
}

Range Ranges::of(const Operand& operand) const {
  if (operand.isImmediate()) return exactly(operand.bits);
  if (operand.kind == isa::OperandKind::Special) {
    return ofSpecial(static_cast<isa::Special>(operand.bits));
  }
  if (!operand.isRegister() || operand.value() >= ranges_.size()) return {};
  return ranges_[operand.value()].value_or(Range{});
}

void Ranges::update(const Instruction& instruction) {
  instruction.forEachResult([&](Value value) {
    if (value >= ranges_.size()) ranges_.resize(value + 1);
    ranges_[value] = Range{};
  });
  const Operand& result = instruction.dst[0];
  if (result.isRegister() && result.width == 1) ranges_[result.value()] = resultOf(instruction);
}

Range Ranges::ofSpecial(isa::Special which) const {
  using enum isa::Special;
  const Config::Limits& limits = config_.limits;
  const auto index = [](std::int64_t count) { return wrapped(0, count - 1); };
  switch (which) {
    case ThreadX: return index(std::min(limits.blockX, maxThreads_));
    case ThreadY: return index(std::min(limits.blockY, maxThreads_));
    case ThreadZ: return index(std::min(limits.blockZ, maxThreads_));
    case BlockSizeX:
    case BlockSizeY:
    case BlockSizeZ: return wrapped(1, maxThreads_);
    case BlockX: return index(limits.gridX);
    case BlockY: return index(limits.gridY);
    case BlockZ: return index(limits.gridZ);
    case GridSizeX: return wrapped(1, limits.gridX);
    case GridSizeY: return wrapped(1, limits.gridY);
    case GridSizeZ: return wrapped(1, limits.gridZ);
    case Lane: return index(config_.sm.warpSize);
    case Warp: return index(maxThreads_);
    default: return {};
  }
}

Range Ranges::resultOf(const Instruction& instruction) const {
  const auto& [first, second, third] = instruction.src;
  const Range a = of(first);
  const Range b = of(second);
  const auto term = [](const Operand& operand, const Range& range) {
    return operand.negate ? Range{-range.high, -range.low, range.trailingZeros} : range;
  };
  const std::uint32_t bitsA = first.negate ? ~0U : a.possibleBits();
  const std::uint32_t bitsB = second.negate ? ~0U : b.possibleBits();
  switch (instruction.opcode) {
    case Opcode::Mov: return a;
    case Opcode::Sel: return either(a, b);
    case Opcode::Iadd: return sum(term(first, a), term(second, b));
    case Opcode::Imad16:
    case Opcode::Imad24:
    case Opcode::Imad: return sum(multiplied(instruction, a, b), of(third));
    case Opcode::Imin:
    case Opcode::Imax: return extreme(instruction, a, b);
    case Opcode::And: return withBits(bitsA & bitsB);
    case Opcode::Or:
    case Opcode::Xor: return withBits(bitsA | bitsB);
    case Opcode::Shl: return shiftedLeft(a, b);
    case Opcode::Shr: return shiftedRight(a, b, instruction.modifiers.type == Type::S32);
    case Opcode::Cvt:
    case Opcode::Ld: return rangeOf(instruction.modifiers.type);
    default: return {};
  }
}

}  // namespace warploom::toolchain::ir
