// Moves, integer arithmetic, logic, shifts and comparisons.
#include <type_traits>

#include "tlm/isa/lanes/vector/functions.hpp"
#include "tlm/isa/lanes/vector/rows.hpp"

WARPLOOM_BEGIN_PATH
namespace warploom::isa::WARPLOOM_PATH {
namespace {

// What a source's negate flag does.
enum class Negation : std::uint8_t { Absent, Inverts, Negates };

template <class Vector, Negation kNegation = Negation::Absent>
class IntegerFormat {
 public:
  WARPLOOM_INLINE IntegerFormat(const Instruction& instruction, const Rows& rows)
      : rows_(rows),
        flipA_(0U - instruction.src[0].negate),
        flipB_(0U - instruction.src[1].negate) {}

  [[nodiscard]] WARPLOOM_INLINE Vector read(unsigned position, unsigned lane) const {
    const std::uint32_t flip = position == 0 ? flipA_ : flipB_;
    Words bits = rows_.read(position, lane);
    if (kNegation != Negation::Absent) bits ^= flip;
    if (kNegation == Negation::Negates) bits -= flip;
    return as<Vector>(bits);
  }

  template <class Result>
  WARPLOOM_INLINE static Words pack(Result x) {
    return as<Words>(x);
  }

 private:
  const Rows& rows_;
  std::uint32_t flipA_;
  std::uint32_t flipB_;
};
using Unsigned = IntegerFormat<Words>;

WARPLOOM_INLINE Words copy(Words a) {
  return a;
}
WARPLOOM_INLINE Words add(Words a, Words b) {
  return a + b;
}
WARPLOOM_INLINE Words bitAnd(Words a, Words b) {
  return a & b;
}
WARPLOOM_INLINE Words bitOr(Words a, Words b) {
  return a | b;
}
WARPLOOM_INLINE Words bitXor(Words a, Words b) {
  return a ^ b;
}

WARPLOOM_INLINE Words shiftLeft(Words a, Words b) {
  return b < 32 ? a << (b & 31) : Words{};
}

template <bool kHighA, bool kHighB>
WARPLOOM_INLINE Words multiplyAdd16(Words a, Words b, Words c) {
  return (kHighA ? a >> 16 : a & 0xffff) * (kHighB ? b >> 16 : b & 0xffff) + c;
}

// The operations in which the type matters. Sums and low products wrap, so they use Words.
template <class Vector>
struct Typed {
  static constexpr bool kSigned = std::is_same_v<Vector, Ints>;

  WARPLOOM_INLINE static Vector minimum(Vector a, Vector b) { return a < b ? a : b; }
  WARPLOOM_INLINE static Vector maximum(Vector a, Vector b) { return a > b ? a : b; }

  WARPLOOM_INLINE static Words distanceAdd(Vector a, Vector b, Vector c) {
    return as<Words>(maximum(a, b)) - as<Words>(minimum(a, b)) + as<Words>(c);
  }

  WARPLOOM_INLINE static Vector shiftRight(Vector a, Vector b) {
    return as<Words>(b) < 32 ? a >> (b & 31) : a >> 31 >> 1;
  }

  WARPLOOM_INLINE static Words highProduct(Vector a, Vector b) {
    constexpr std::uint64_t kLowWord = 0xffff'ffff;
    const Longs even = (as<Longs>(a) & kLowWord) * (as<Longs>(b) & kLowWord);
    const Longs odd = (as<Longs>(a) >> 32) * (as<Longs>(b) >> 32);
    const auto high = as<Words>(even >> 32 | (odd & ~kLowWord));
    return kSigned ? high - as<Words>(a >> 31 & b) - as<Words>(b >> 31 & a) : high;
  }

  WARPLOOM_INLINE static Vector low24(Vector x) { return as<Vector>(as<Words>(x) << 8) >> 8; }

  WARPLOOM_INLINE static Words multiplyAdd(Vector a, Vector b, Vector c) {
    return as<Words>(a) * as<Words>(b) + as<Words>(c);
  }
  WARPLOOM_INLINE static Words multiplyHighAdd(Vector a, Vector b, Vector c) {
    return highProduct(a, b) + as<Words>(c);
  }
  WARPLOOM_INLINE static Words multiplyAdd24(Vector a, Vector b, Vector c) {
    return multiplyAdd(low24(a), low24(b), c);
  }
  WARPLOOM_INLINE static Words multiplyHighAdd24(Vector a, Vector b, Vector c) {
    return multiplyHighAdd(as<Vector>(as<Words>(a) << 8), as<Vector>(as<Words>(b) << 8), c);
  }
};

void select(const Instruction&, LaneOperands& operands) {
  const Rows rows(operands);
  const LaneMask condition = operands.predicate[2];
  for (unsigned lane = 0; lane < rows.lanes(); lane += kChunkLanes) {
    const Words a = rows.read(0, lane);
    const Words b = rows.read(1, lane);
    rows.write(lane, flagsFromBits(condition >> lane) ? a : b);
  }
}

void addWithCarry(const Instruction& instruction, LaneOperands& operands) {
  const Rows rows(operands);
  const IntegerFormat<Words, Negation::Inverts> format(instruction, rows);
  const LaneMask carryIn = operands.predicate[2];
  LaneMask carryOut = 0;
  for (unsigned lane = 0; lane < rows.lanes(); lane += kChunkLanes) {
    const Words a = format.read(0, lane);
    const Words b = format.read(1, lane);
    const Words sum = a + b - as<Words>(flagsFromBits(carryIn >> lane));
    const Words carries = (a & b) | ((a | b) & ~sum);
    carryOut |= LaneMask{bitsFromFlags(as<Ints>(carries) >> 31)} << lane;
    rows.write(lane, sum);
  }
  operands.predicateResult = carryOut;
}

template <auto kOperation, Negation kNegation>
LaneFunction negatable(const Instruction& instruction) {
  if (!hasSourceModifiers(instruction)) return mapLanes<Unsigned, kOperation>;
  return mapLanes<IntegerFormat<Words, kNegation>, kOperation>;
}

template <bool kHighA>
LaneFunction multiply16(const Modifiers& modifiers) {
  if (modifiers.highB) return mapLanes<Unsigned, multiplyAdd16<kHighA, true>>;
  return mapLanes<Unsigned, multiplyAdd16<kHighA, false>>;
}

template <class Vector>
LaneFunction typedFunction(const Instruction& instruction) {
  using Format = IntegerFormat<Vector>;
  using Operations = Typed<Vector>;
  const Modifiers& modifiers = instruction.modifiers;
  switch (instruction.opcode) {
    case Opcode::Imad24:
      if (modifiers.high) return mapLanes<Format, Operations::multiplyHighAdd24>;
      return mapLanes<Format, Operations::multiplyAdd24>;
    case Opcode::Imad:
      if (modifiers.high) return mapLanes<Format, Operations::multiplyHighAdd>;
      return mapLanes<Format, Operations::multiplyAdd>;
    case Opcode::Imin: return mapLanes<Format, Operations::minimum>;
    case Opcode::Imax: return mapLanes<Format, Operations::maximum>;
    case Opcode::Isad: return mapLanes<Format, Operations::distanceAdd>;
    case Opcode::Shr: return mapLanes<Format, Operations::shiftRight>;
    case Opcode::Isetp: return comparison<Format, Compare::Ge>(modifiers.compare);
    default: return nullptr;
  }
}

}  // namespace

LaneFunction integerFunction(const Instruction& instruction) {
  const Modifiers& modifiers = instruction.modifiers;
  switch (instruction.opcode) {
    case Opcode::Mov: return mapLanes<Unsigned, copy>;
    case Opcode::Sel: return select;
    case Opcode::Iadd: return negatable<add, Negation::Negates>(instruction);
    case Opcode::Iaddc: return addWithCarry;
    case Opcode::Imad16:
      return modifiers.highA ? multiply16<true>(modifiers) : multiply16<false>(modifiers);
    case Opcode::And: return negatable<bitAnd, Negation::Inverts>(instruction);
    case Opcode::Or: return negatable<bitOr, Negation::Inverts>(instruction);
    case Opcode::Xor: return negatable<bitXor, Negation::Inverts>(instruction);
    case Opcode::Shl: return mapLanes<Unsigned, shiftLeft>;
    default:
      return modifiers.type == Type::S32 ? typedFunction<Ints>(instruction)
                                         : typedFunction<Words>(instruction);
  }
}

}  // namespace warploom::isa::WARPLOOM_PATH
WARPLOOM_END_PATH
