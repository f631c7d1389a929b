#include "tests/support/lane_reference.hpp"

#include <algorithm>
#include <stdexcept>

#include "tests/support/real.hpp"
#include "tlm/isa/table.hpp"

namespace warploom::isa {
namespace {

using enum Opcode;
using Big = __int128_t;

// An exact a * b + c of floats spans at most the bits from 2^128 to 2^-298.
constexpr mpfr_prec_t kExactFloatBits = 448;

LaneOutput combined(const Instruction& instruction, bool a, bool b) {
  const std::array results{a && b, a || b, a != b};
  return {.predicate = results.at(static_cast<unsigned>(instruction.modifiers.logic))};
}

template <class Number>
bool orderedCompare(unsigned compare, Number a, Number b) {
  return std::array{a == b, a != b, (a < b), a <= b, (a > b), a >= b}.at(compare);
}

Big lowBits(Big x, int bits, bool isSigned) {
  const Big low = x & ((Big{1} << bits) - 1);
  return isSigned && low >> (bits - 1) != 0 ? low - (Big{1} << bits) : low;
}

LaneOutput word(Big x) {
  return {static_cast<std::uint32_t>(x)};
}

LaneOutput integer(const Instruction& instruction, const LaneInput& input) {
  const Modifiers& modifiers = instruction.modifiers;
  const bool isSigned = modifiers.type == Type::S32;
  const Big a = lowBits(input[0], 32, isSigned);
  const Big b = lowBits(input[1], 32, isSigned);
  const Big c = lowBits(input[2], 32, false);
  const bool negateA = instruction.src[0].negate;
  const bool negateB = instruction.src[1].negate;
  const Big x = negateA ? 0xffff'ffff - a : a;
  const Big y = negateB ? 0xffff'ffff - b : b;
  const auto shift = static_cast<int>(std::min<Big>(lowBits(b, 32, false), 32));
  const auto half = [](Big value, bool high) { return high ? value / 65536 : value % 65536; };
  const auto low24 = [&](Big value) { return lowBits(value, 24, isSigned); };
  switch (instruction.opcode) {
    case Mov: return word(a);
    case Sel: return word(c % 2 != 0 ? a : b);
    case Iadd: return word((negateA ? -a : a) + (negateB ? -b : b));
    case Iaddc: return {word(x + y + c % 2).value, x + y + c % 2 > 0xffff'ffff};
    case Imad16: return word(half(a, modifiers.highA) * half(b, modifiers.highB) + c);
    case Imad24: return word((low24(a) * low24(b) >> (modifiers.high ? 16 : 0)) + c);
    case Imad: return word((a * b >> (modifiers.high ? 32 : 0)) + c);
    case Imin: return word(std::min(a, b));
    case Imax: return word(std::max(a, b));
    case Isad: return word(std::max(a, b) - std::min(a, b) + c);
    case And: return word(x & y);
    case Or: return word(x | y);
    case Xor: return word(x ^ y);
    case Shl: return word(a << shift);
    case Shr: return word(a >> shift);
    case Plop: return combined(instruction, a % 2 != 0, b % 2 != 0);
    case Isetp:
      return combined(instruction, orderedCompare(static_cast<unsigned>(modifiers.compare), a, b),
                      c % 2 != 0);
    default: throw std::invalid_argument("the reference lacks this opcode");
  }
}

class FloatOperation {
 public:
  FloatOperation(const Instruction& instruction, const LaneInput& input)
      : instruction_(instruction),
        type_(info(instruction.opcode).unit == Unit::Dp ? Type::F64 : Type::F32),
        flush_(instruction.modifiers.flush || instruction.opcode == Fmad),
        a_(source(input, 0)),
        b_(source(input, 1)),
        c_(source(input, 2)) {}

  [[nodiscard]] LaneOutput arithmetic() const {
    const Opcode opcode = instruction_.opcode;
    const Rounding rounding = instruction_.modifiers.rounding;
    const mpfr_rnd_t mode = modeOf(rounding);
    Real x = type_ == Type::F32 ? Real(a_, kExactFloatBits) : Real(a_);
    (opcode == Fadd || opcode == Dadd ? mpfr_add_d : mpfr_mul_d)(x.get(), x.get(), b_, mode);
    if (opcode == Fmad && c_ == 0) {
      mpfr_set_d(x.get(), flushedIf(true, x.roundedTo(Type::F32, rounding)), mode);
    } else if (opcode == Fmad) {
      Real cut(0, 24);
      mpfr_set(cut.get(), x.get(), MPFR_RNDZ);
      mpfr_set(x.get(), cut.get(), mode);
    }
    if (info(opcode).src[2] != Slot::None) mpfr_add_d(x.get(), x.get(), c_, mode);
    const double result = flushedIf(flush_, x.roundedTo(type_, rounding));
    return {bitsOfValue(saturatedIf(instruction_.modifiers.saturate, result), type_)};
  }

  [[nodiscard]] LaneOutput extreme(bool least) const {
    Real a(a_, 53);
    Real b(b_, 53);
    (least ? mpfr_min : mpfr_max)(a.get(), a.get(), b.get(), MPFR_RNDN);
    return {bitsOfValue(a.roundedTo(type_, Rounding::Nearest), type_)};
  }

  [[nodiscard]] bool comparison() const {
    const Compare compare = instruction_.modifiers.compare;
    if (std::isunordered(a_, b_)) return compare >= Compare::EqU && compare != Compare::Num;
    if (compare >= Compare::Num) return compare == Compare::Num;
    return orderedCompare(static_cast<unsigned>(compare) % 6, a_, b_);
  }

 private:
  [[nodiscard]] double source(const LaneInput& input, unsigned position) const {
    return flushedIf(flush_, valueOf(input[position], type_, instruction_.src[position]));
  }

  const Instruction& instruction_;
  Type type_;
  bool flush_;
  double a_;
  double b_;
  double c_;
};

}  // namespace

LaneOutput referenceOf(const Instruction& instruction, const LaneInput& input) {
  switch (instruction.opcode) {
    case Fadd:
    case Fmul:
    case Fmad:
    case Ffma:
    case Dadd:
    case Dmul:
    case Dfma: return FloatOperation(instruction, input).arithmetic();
    case Fmin:
    case Dmin: return FloatOperation(instruction, input).extreme(true);
    case Fmax:
    case Dmax: return FloatOperation(instruction, input).extreme(false);
    case Fsetp:
    case Dsetp:
      return combined(instruction, FloatOperation(instruction, input).comparison(),
                      input[2] % 2 != 0);
    default: return integer(instruction, input);
  }
}

void expectReference(const Instruction& instruction, const LaneInputs& inputs) {
  expectLanes(instruction, inputs,
              [&](const LaneInput& input) { return referenceOf(instruction, input); });
}

}  // namespace warploom::isa
