// Reading and writing a warp's rows, chunk by chunk.
#pragma once

#include <array>

#include "tlm/isa/lanes/lanes.hpp"
#include "tlm/isa/lanes/predicate_logic.hpp"
#include "tlm/isa/lanes/vector/wide.hpp"

WARPLOOM_BEGIN_PATH
namespace warploom::isa::WARPLOOM_PATH {

// A copy of the pointers, so that the compiler need not read them again after every store.
class Rows {
 public:
  WARPLOOM_INLINE explicit Rows(const LaneOperands& operands)
      : a_(operands.source[0]),
        b_(operands.source[1]),
        c_(operands.source[2]),
        result_(operands.result),
        mask_(operands.mask),
        lanes_(operands.lanes),
        whole_(mask_ == ~LaneMask{0} >> (kMaxLanes - lanes_)) {}

  [[nodiscard]] WARPLOOM_INLINE unsigned lanes() const { return lanes_; }

  [[nodiscard]] WARPLOOM_INLINE Words read(unsigned position, unsigned lane) const {
    return load((position == 0 ? a_ : position == 1 ? b_ : c_) + lane);
  }
  [[nodiscard]] WARPLOOM_INLINE WordPair readPair(unsigned position, unsigned lane) const {
    return {read(position, lane), read(position, lanes_ + lane)};
  }

  WARPLOOM_INLINE void write(unsigned lane, Words value) const { writeRow(result_, lane, value); }
  WARPLOOM_INLINE void write(unsigned lane, WordPair value) const {
    writeRow(result_, lane, value.low);
    writeRow(result_ + lanes_, lane, value.high);
  }

 private:
  WARPLOOM_INLINE void writeRow(std::uint32_t* row, unsigned lane, Words value) const {
    if (!whole_) [[unlikely]] {
      value = flagsFromBits(mask_ >> lane) ? value : load(row + lane);
    }
    store(row + lane, value);
  }

  const std::uint32_t* a_;
  const std::uint32_t* b_;
  const std::uint32_t* c_;
  std::uint32_t* result_;
  LaneMask mask_;
  unsigned lanes_;
  bool whole_;
};

// Calls an operation with as many of the sources as it takes.
template <auto kOperation, class Reader>
WARPLOOM_INLINE auto applyToSources(const Reader& reader, unsigned lane) {
  const auto a = reader.read(0, lane);
  if constexpr (requires { kOperation(a); }) {
    return kOperation(a);
  } else if constexpr (requires { kOperation(a, a); }) {
    return kOperation(a, reader.read(1, lane));
  } else {
    return kOperation(a, reader.read(1, lane), reader.read(2, lane));
  }
}

// The lane function of most opcodes. A Format reads sources and packs results of one type.
template <class Format, auto kOperation>
void mapLanes(const Instruction& instruction, LaneOperands& operands) {
  const Rows rows(operands);
  const Format format(instruction, rows);
  for (unsigned lane = 0; lane < rows.lanes(); lane += kChunkLanes) {
    rows.write(lane, Format::pack(applyToSources<kOperation>(format, lane)));
  }
}

template <Compare kCompare, class Vector>
WARPLOOM_INLINE auto holds(Vector a, Vector b) {
  using enum Compare;
  // NOLINTBEGIN(misc-redundant-expression): only a NaN differs from itself.
  if constexpr (kCompare == Eq) return a == b;
  if constexpr (kCompare == Ne) return (a < b) | (a > b);
  if constexpr (kCompare == Lt) return a < b;
  if constexpr (kCompare == Le) return a <= b;
  if constexpr (kCompare == Gt) return a > b;
  if constexpr (kCompare == Ge) return a >= b;
  if constexpr (kCompare == EqU) return ~((a < b) | (a > b));
  if constexpr (kCompare == NeU) return a != b;
  if constexpr (kCompare == LtU) return ~(a >= b);
  if constexpr (kCompare == LeU) return ~(a > b);
  if constexpr (kCompare == GtU) return ~(a <= b);
  if constexpr (kCompare == GeU) return ~(a < b);
  if constexpr (kCompare == Num) return (a == a) & (b == b);
  if constexpr (kCompare == Nan) return (a != a) | (b != b);
  // NOLINTEND(misc-redundant-expression)
}

template <Compare kCompare>
WARPLOOM_INLINE Flags holds(Wide a, Wide b) {
  const Wide flags{as<Doubles>(holds<kCompare>(a.first, b.first)),
                   as<Doubles>(holds<kCompare>(a.second, b.second))};
  return as<Flags>(split(flags).low);
}

template <class Format, Compare kCompare>
void compareLanes(const Instruction& instruction, LaneOperands& operands) {
  const Rows rows(operands);
  const Format format(instruction, rows);
  LaneMask result = 0;
  for (unsigned lane = 0; lane < rows.lanes(); lane += kChunkLanes) {
    const Flags flags = holds<kCompare>(format.read(0, lane), format.read(1, lane));
    result |= LaneMask{bitsFromFlags(flags)} << lane;
  }
  operands.predicateResult = combine(instruction.modifiers.logic, result, operands.predicate[2]);
}

// compareLanes for `compare`, which is at most kLast.
template <class Format, Compare kLast>
LaneFunction comparison(Compare compare) {
  if constexpr (kLast != Compare::Eq) {
    constexpr auto kPrevious = static_cast<Compare>(static_cast<unsigned>(kLast) - 1);
    if (compare != kLast) return comparison<Format, kPrevious>(compare);
  }
  return compareLanes<Format, kLast>;
}

WARPLOOM_INLINE bool hasSourceModifiers(const Instruction& instruction) {
  bool any = false;
  for (const Operand& source : instruction.src) any = any || source.negate || source.absolute;
  return any;
}

}  // namespace warploom::isa::WARPLOOM_PATH
WARPLOOM_END_PATH
