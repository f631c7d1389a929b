// Single-precision arithmetic. docs/isa.md states the rules.
#include "tlm/isa/lanes/vector/float_formats.hpp"
#include "tlm/isa/lanes/vector/functions.hpp"

WARPLOOM_BEGIN_PATH
namespace warploom::isa::WARPLOOM_PATH {
namespace {

// An inexact sum gets an odd last bit, so that rounding it again to a float is as good as rounding
// the exact sum once. The error term is Knuth's two-sum.
WARPLOOM_INLINE Doubles sumToOdd(Doubles a, Doubles b) {
  const Doubles sum = a + b;
  const Doubles fromB = sum - a;
  const Doubles error = (a - (sum - fromB)) + (b - fromB);
  const Longs overshot = (as<Longs>(sum) ^ as<Longs>(error)) >> 63;
  return magnitude(error) > 0 ? as<Doubles>((as<Longs>(sum) - overshot) | 1) : sum;
}

WARPLOOM_INLINE Floats roundedSum(Wide a, Wide b, Rounding rounding) {
  // Negating twice changes only an exact zero, which is -0 when rounding down.
  if (rounding == Rounding::Down) return narrow(-each<sumToOdd>(-a, -b), rounding);
  return narrow(each<sumToOdd>(a, b), rounding);
}

// Each operation has a general form, and a quicker one for rounding to nearest.

struct Add {
  WARPLOOM_INLINE static Floats nearest(Floats a, Floats b) { return a + b; }
  WARPLOOM_INLINE static Floats rounded(Floats a, Floats b, Rounding rounding) {
    return roundedSum(widen(a), widen(b), rounding);
  }
};

struct Multiply {
  WARPLOOM_INLINE static Floats nearest(Floats a, Floats b) { return a * b; }
  WARPLOOM_INLINE static Floats rounded(Floats a, Floats b, Rounding rounding) {
    return narrow(widen(a) * widen(b), rounding);
  }
};

struct FusedMultiplyAdd {
  WARPLOOM_INLINE static Floats nearest(Floats a, Floats b, Floats c) {
    return kHostFuses ? fused(a, b, c) : rounded(a, b, c, Rounding::Nearest);
  }
  WARPLOOM_INLINE static Floats rounded(Floats a, Floats b, Floats c, Rounding rounding) {
    return roundedSum(widen(a) * widen(b), widen(c), rounding);
  }
};

struct TeslaMultiplyAdd {
  WARPLOOM_INLINE static Doubles cutTo24Bits(Doubles x) {
    return as<Doubles>(as<Longs>(x) & (~std::uint64_t{0} << (53 - 24)));
  }

  WARPLOOM_INLINE static Floats rounded(Floats a, Floats b, Floats c, Rounding rounding) {
    const Floats separate = Add::rounded(flushed(Multiply::rounded(a, b, rounding)), c, rounding);
    const Floats joint = roundedSum(each<cutTo24Bits>(widen(a) * widen(b)), widen(c), rounding);
    return c == 0 ? separate : joint;
  }

  // Both terms have 24 bits, so rounding their sum to a double first does no harm.
  WARPLOOM_INLINE static Floats nearestInDoubles(Floats a, Floats b, Floats c) {
    const Floats joint = narrow(each<cutTo24Bits>(widen(a) * widen(b)) + widen(c));
    return c == 0 ? flushed(a * b) + c : joint;
  }

  // Away from underflow and overflow, a fused operation tells whether the product was rounded up.
  WARPLOOM_INLINE static Floats nearest(Floats a, Floats b, Floats c) {
    if (!kHostFuses) return nearestInDoubles(a, b, c);
    constexpr auto kLeast = std::bit_cast<std::uint32_t>(0x1p-100F);
    const Floats product = a * b;
    const Floats size = magnitude(product);
    const Flags extreme = as<Words>(size) - kLeast >= kExponentBits - kLeast;
    if (bitsFromFlags(extreme & (a != 0) & (b != 0)) != 0) [[unlikely]] {
      return nearestInDoubles(a, b, c);
    }
    const Flags cut = (fused(magnitude(a), magnitude(b), -size) < 0) & (c != 0);
    return (cut ? as<Floats>(as<Words>(product) - 1) : product) + c;
  }
};

template <class Operation, bool kFlush>
void mapWithModifiers(const Instruction& instruction, LaneOperands& operands) {
  const Rows rows(operands);
  const FloatFormat<kFlush> format(instruction, rows);
  const Rounding rounding = instruction.modifiers.rounding;
  const bool saturate = instruction.modifiers.saturate;
  for (unsigned lane = 0; lane < rows.lanes(); lane += kChunkLanes) {
    const Floats a = format.read(0, lane);
    const Floats b = format.read(1, lane);
    Floats result;
    if (rounding == Rounding::Nearest) {
      result = applyToSources<Operation::nearest>(format, lane);
    } else if constexpr (requires { Operation::nearest(a, b); }) {
      result = Operation::rounded(a, b, rounding);
    } else {
      result = Operation::rounded(a, b, format.read(2, lane), rounding);
    }
    rows.write(lane, format.pack(saturate ? saturated(result) : result));
  }
}

template <class Operation, bool kFlush>
LaneFunction arithmetic(const Instruction& instruction) {
  const Modifiers& modifiers = instruction.modifiers;
  if (modifiers.saturate || modifiers.rounding != Rounding::Nearest) {
    return mapWithModifiers<Operation, kFlush>;
  }
  if (hasSourceModifiers(instruction)) return mapLanes<FloatFormat<kFlush>, Operation::nearest>;
  return mapLanes<FloatFormat<kFlush, false>, Operation::nearest>;
}

template <bool kFlush>
LaneFunction flushableFunction(const Instruction& instruction) {
  using Format = FloatFormat<kFlush>;
  switch (instruction.opcode) {
    case Opcode::Fadd: return arithmetic<Add, kFlush>(instruction);
    case Opcode::Fmul: return arithmetic<Multiply, kFlush>(instruction);
    case Opcode::Ffma: return arithmetic<FusedMultiplyAdd, kFlush>(instruction);
    case Opcode::Fmin: return mapLanes<Format, minimum<Floats>>;
    case Opcode::Fmax: return mapLanes<Format, maximum<Floats>>;
    case Opcode::Fsetp: return comparison<Format, Compare::Nan>(instruction.modifiers.compare);
    default: return nullptr;
  }
}

}  // namespace

LaneFunction floatFunction(const Instruction& instruction) {
  if (instruction.opcode == Opcode::Fmad) return arithmetic<TeslaMultiplyAdd, true>(instruction);
  // Its operand arrives already taken at the pixel.
  if (instruction.opcode == Opcode::Ipa) return arithmetic<Multiply, true>(instruction);
  return instruction.modifiers.flush ? flushableFunction<true>(instruction)
                                     : flushableFunction<false>(instruction);
}

}  // namespace warploom::isa::WARPLOOM_PATH
WARPLOOM_END_PATH
