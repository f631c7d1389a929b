// The everyday forms of Cvt: among floats, doubles and integers of up to 32 bits, and between
// floats and halves.
#include "tlm/isa/lanes/vector/float_formats.hpp"
#include "tlm/isa/lanes/vector/functions.hpp"
#include "tlm/isa/lanes/vector/half_format.hpp"
#include "tlm/isa/number_types.hpp"

WARPLOOM_BEGIN_PATH
namespace warploom::isa::WARPLOOM_PATH {
namespace {

class IntegerType {
 public:
  WARPLOOM_INLINE explicit IntegerType(Type type)
      : unusedBits_(32 - bitsOf(type)), isSigned_(isSignedInteger(type)) {}

  [[nodiscard]] WARPLOOM_INLINE Words extend(Words x) const {
    return shiftRight(x << unusedBits_, unusedBits_);
  }

  [[nodiscard]] WARPLOOM_INLINE Words absolute(Words x) const {
    return isSigned_ ? (as<Ints>(x) < 0 ? -x : x) : x;
  }

  // Two floats whose sum is exactly x.
  [[nodiscard]] WARPLOOM_INLINE Floats upperPart(Words x) const {
    return __builtin_convertvector(as<Ints>(shiftRight(x, 16)), Floats) * 0x1p16F;
  }
  WARPLOOM_INLINE static Floats lowerPart(Words x) {
    return __builtin_convertvector(as<Ints>(x & 0xffff), Floats);
  }

  // A whole number, clamped to the type. NaN gives zero.
  [[nodiscard]] WARPLOOM_INLINE Words fromWhole(Floats x) const {
    const auto limit = static_cast<float>(std::int64_t{highest()} + 1);
    const float lowest = isSigned_ ? -limit : 0;
    const Floats raised = x < lowest ? splat<Floats>(lowest) : x;
    const Floats inside = raised < limit ? raised : Floats{};
    const Floats wrapped = inside >= 0x1p31F ? inside - 0x1p32F : inside;
    return x >= limit ? splat<Words>(highest()) : as<Words>(__builtin_convertvector(wrapped, Ints));
  }

  // Likewise, but NaN gives the top bit alone, as PTX has it for doubles.
  [[nodiscard]] WARPLOOM_INLINE Words fromWhole(Wide x) const {
    return extend(split({inLowBits(x.first), inLowBits(x.second)}).low);
  }

 private:
  [[nodiscard]] WARPLOOM_INLINE std::uint32_t highest() const {
    return ~0U >> (unusedBits_ + isSigned_);
  }

  [[nodiscard]] WARPLOOM_INLINE Doubles inLowBits(Doubles x) const {
    const double top = highest();
    const double bottom = isSigned_ ? -top - 1 : 0;
    x = x < bottom ? splat<Doubles>(bottom) : x;
    x = x > top ? splat<Doubles>(top) : x;
    return (isNan(x) ? splat<Doubles>(static_cast<double>(kSignBit >> unusedBits_)) : x) +
           kWholeShift;
  }

  [[nodiscard]] WARPLOOM_INLINE Words shiftRight(Words x, unsigned bits) const {
    return isSigned_ ? as<Words>(as<Ints>(x) >> bits) : x >> bits;
  }

  unsigned unusedBits_;
  bool isSigned_;
};

void integerToInteger(const Instruction& instruction, LaneOperands& operands) {
  const Rows rows(operands);
  const IntegerType from(instruction.modifiers.sourceType);
  const IntegerType to(instruction.modifiers.type);
  const Operand source = instruction.src[0];
  for (unsigned lane = 0; lane < rows.lanes(); lane += kChunkLanes) {
    Words x = from.extend(rows.read(0, lane));
    if (source.absolute) x = from.absolute(x);
    rows.write(lane, to.extend(source.negate ? -x : x));
  }
}

template <Type kType>
void integerToFloat(const Instruction& instruction, LaneOperands& operands) {
  const Rows rows(operands);
  const IntegerType from(instruction.modifiers.sourceType);
  const Rounding rounding = instruction.modifiers.rounding;
  for (unsigned lane = 0; lane < rows.lanes(); lane += kChunkLanes) {
    const Words x = from.extend(rows.read(0, lane));
    const Floats upper = from.upperPart(x);
    const Floats lower = IntegerType::lowerPart(x);
    if (kType == Type::F64) {
      rows.write(lane, split(widen(upper) + widen(lower)));
    } else if (rounding == Rounding::Nearest) {
      rows.write(lane, as<Words>(upper + lower));
    } else {
      rows.write(lane, as<Words>(narrow(widen(upper) + widen(lower), rounding)));
    }
  }
}

template <class Format>
void floatToInteger(const Instruction& instruction, LaneOperands& operands) {
  const Rows rows(operands);
  const Format format(instruction, rows);
  const IntegerType to(instruction.modifiers.type);
  const Rounding rounding = instruction.modifiers.rounding;
  for (unsigned lane = 0; lane < rows.lanes(); lane += kChunkLanes) {
    rows.write(lane, to.fromWhole(roundToIntegral(format.read(0, lane), rounding)));
  }
}

template <bool kFlush>
void floatToFloat(const Instruction& instruction, LaneOperands& operands) {
  const Rows rows(operands);
  const FloatFormat<kFlush> format(instruction, rows);
  const Modifiers modifiers = instruction.modifiers;
  for (unsigned lane = 0; lane < rows.lanes(); lane += kChunkLanes) {
    Floats x = format.read(0, lane);
    if (modifiers.integral) x = roundToIntegral(x, modifiers.rounding);
    rows.write(lane, format.pack(modifiers.saturate ? saturated(x) : x));
  }
}

template <bool kFlush>
void floatToDouble(const Instruction& instruction, LaneOperands& operands) {
  const Rows rows(operands);
  const FloatFormat<kFlush> format(instruction, rows);
  for (unsigned lane = 0; lane < rows.lanes(); lane += kChunkLanes) {
    rows.write(lane, DoubleFormat::pack(widen(format.read(0, lane))));
  }
}

template <bool kFlush>
void doubleToFloat(const Instruction& instruction, LaneOperands& operands) {
  const Rows rows(operands);
  const DoubleFormat format(instruction, rows);
  const Rounding rounding = instruction.modifiers.rounding;
  for (unsigned lane = 0; lane < rows.lanes(); lane += kChunkLanes) {
    rows.write(lane, FloatFormat<kFlush>::pack(narrow(format.read(0, lane), rounding)));
  }
}

void doubleToDouble(const Instruction& instruction, LaneOperands& operands) {
  const Rows rows(operands);
  const DoubleFormat format(instruction, rows);
  const Modifiers modifiers = instruction.modifiers;
  for (unsigned lane = 0; lane < rows.lanes(); lane += kChunkLanes) {
    const Wide x = format.read(0, lane);
    rows.write(lane, format.pack(modifiers.integral ? roundToIntegral(x, modifiers.rounding) : x));
  }
}

void halfToFloat(const Instruction&, LaneOperands& operands) {
  const Rows rows(operands);
  for (unsigned lane = 0; lane < rows.lanes(); lane += kChunkLanes) {
    rows.write(lane, as<Words>(widenHalf(rows.read(0, lane))));
  }
}

// A float's denormals give zero whether they are flushed or not.
void floatToHalf(const Instruction& instruction, LaneOperands& operands) {
  const Rows rows(operands);
  const FloatFormat<false> format(instruction, rows);
  for (unsigned lane = 0; lane < rows.lanes(); lane += kChunkLanes) {
    rows.write(lane, narrowToHalf(format.read(0, lane)));
  }
}

LaneFunction ofHalves(const Instruction& instruction) {
  const Modifiers& modifiers = instruction.modifiers;
  if (modifiers.saturate || modifiers.integral) return nullptr;
  if (modifiers.type == Type::F32 && !hasSourceModifiers(instruction)) return halfToFloat;
  const bool narrows = modifiers.sourceType == Type::F32 && modifiers.rounding == Rounding::Nearest;
  return narrows ? floatToHalf : nullptr;
}

bool isShortInteger(Type type) {
  return !isFloatingPoint(type) && bitsOf(type) <= 32;
}

LaneFunction fromInteger(const Instruction& instruction) {
  const Type to = instruction.modifiers.type;
  if (instruction.modifiers.saturate) return nullptr;
  if (isShortInteger(to)) return integerToInteger;
  if (hasSourceModifiers(instruction)) return nullptr;
  if (to == Type::F32) return integerToFloat<Type::F32>;
  if (to == Type::F64) return integerToFloat<Type::F64>;
  return nullptr;
}

template <bool kFlush>
LaneFunction fromFloat(const Modifiers& modifiers) {
  const Type from = modifiers.sourceType;
  const Type to = modifiers.type;
  if (from == Type::F32 && to == Type::F32) return floatToFloat<kFlush>;
  if (from == Type::F32 && isShortInteger(to)) return floatToInteger<FloatFormat<kFlush>>;
  if (from == Type::F64 && isShortInteger(to)) return floatToInteger<DoubleFormat>;
  if (modifiers.saturate) return nullptr;
  if (from == Type::F64 && to == Type::F64) return doubleToDouble;
  if (modifiers.integral) return nullptr;
  if (from == Type::F32 && to == Type::F64) return floatToDouble<kFlush>;
  if (from == Type::F64 && to == Type::F32) return doubleToFloat<kFlush>;
  return nullptr;
}

}  // namespace

LaneFunction conversionFunction(const Instruction& instruction) {
  const Modifiers& modifiers = instruction.modifiers;
  if (instruction.opcode != Opcode::Cvt) return nullptr;
  if (modifiers.type == Type::F16 || modifiers.sourceType == Type::F16)
    return ofHalves(instruction);
  if (isShortInteger(modifiers.sourceType)) return fromInteger(instruction);
  return modifiers.flush ? fromFloat<true>(modifiers) : fromFloat<false>(modifiers);
}

}  // namespace warploom::isa::WARPLOOM_PATH
WARPLOOM_END_PATH
