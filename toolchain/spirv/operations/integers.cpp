#include "toolchain/expand/bits.hpp"
#include "toolchain/expand/integer_division.hpp"
#include "toolchain/spirv/operation.hpp"

namespace warploom::toolchain::spirv {
namespace {

using expand::Scalar;
using expand::Sign;

expand::Division divide(Maths& emit, const Operand& a, const Operand& b, Sign sign) {
  if (!b.isImmediate() || !std::has_single_bit(b.bits) || b.bits >> 31 != 0) {
    return expand::divideIntegers(emit, a, b, sign);
  }
  const auto power = static_cast<std::uint32_t>(std::countr_zero(b.bits));
  if (sign == Sign::Unsigned) return {emit.shiftRight(a, power), emit.bitAnd(a, b.bits - 1)};
  // A shift rounds down, so a negative number is first raised.
  const Scalar raised = emit.add(a, emit.bitAnd(emit.shiftRight(a, 31, sign), b.bits - 1));
  return {emit.shiftRight(raised, power, sign), emit.subtract(a, emit.bitAnd(raised, 0 - b.bits))};
}

Words divide(Operation& in, Sign sign, Scalar expand::Division::* part) {
  return in.each([&](Operand a, Operand b) { return divide(in.emit, a, b, sign).*part; });
}

Words bitwise(Operation& in, isa::Opcode opcode) {
  return in.each([&](Operand a, Operand b) { return in.emit.bitwise(opcode, a, b); });
}

Words shiftRight(Operation& in, Sign sign) {
  return in.each([&](Operand a, Operand count) { return in.emit.shiftRight(a, count, sign); });
}

Words extractField(Operation& in, Sign sign) {
  return in.each([&](Operand a, Operand position, Operand length) {
    return expand::extractField(in.emit, a, position, length, sign);
  });
}

Words insertField(Operation& in) {
  const Operand length = in.value(3)[0];
  return in.each([&](Operand into, Operand field, Operand position) {
    return expand::insertField(in.emit, into, field, position, length);
  });
}

// The result is a structure: all the low words, then all the high ones.
Words extended(Operation& in) {
  Maths& emit = in.emit;
  const auto compute = [&](const Operand& a, const Operand& b) -> Scalar {
    if (in.op() == SpvOpIAddCarry) return emit.add(emit.widen(a, Sign::Unsigned), b);
    if (in.op() == SpvOpISubBorrow) {
      return {emit.subtract(a, b).low, emit.toBool(emit.compare(isa::Compare::Lt, a, b))};
    }
    return emit.multiplyWide(a, b, in.op() == SpvOpSMulExtended ? Sign::Signed : Sign::Unsigned);
  };
  Words highs;
  Words lows = in.each([&](Operand a, Operand b) {
    const Scalar both = compute(a, b);
    highs.push_back(both.high);
    return both.low;
  });
  lows.insert(lows.end(), highs.begin(), highs.end());
  return lows;
}

}  // namespace

Result computeWithIntegers(Operation& in) {
  using expand::Division;
  Maths& emit = in.emit;
  switch (in.op()) {
    case SpvOpSNegate: return in.each([&](Operand a) { return emit.subtract(0, a); });
    case SpvOpIAdd: return in.each([&](Operand a, Operand b) { return emit.add(a, b); });
    case SpvOpISub: return in.each([&](Operand a, Operand b) { return emit.subtract(a, b); });
    case SpvOpIMul: return in.each([&](Operand a, Operand b) { return emit.multiply(a, b); });
    case SpvOpUDiv: return divide(in, Sign::Unsigned, &Division::quotient);
    case SpvOpSDiv: return divide(in, Sign::Signed, &Division::quotient);
    case SpvOpUMod: return divide(in, Sign::Unsigned, &Division::remainder);
    // GLSL leaves % open for negative numbers, and this is C's.
    case SpvOpSMod: return divide(in, Sign::Signed, &Division::remainder);
    case SpvOpIAddCarry:
    case SpvOpISubBorrow:
    case SpvOpUMulExtended:
    case SpvOpSMulExtended: return extended(in);
    case SpvOpNot: return in.each([&](Operand a) { return emit.bitNot(a); });
    case SpvOpBitwiseAnd: return bitwise(in, isa::Opcode::And);
    case SpvOpBitwiseOr: return bitwise(in, isa::Opcode::Or);
    case SpvOpBitwiseXor: return bitwise(in, isa::Opcode::Xor);
    case SpvOpShiftLeftLogical:
      return in.each([&](Operand a, Operand count) { return emit.shiftLeft(a, count); });
    case SpvOpShiftRightLogical: return shiftRight(in, Sign::Unsigned);
    case SpvOpShiftRightArithmetic: return shiftRight(in, Sign::Signed);
    case SpvOpBitFieldUExtract: return extractField(in, Sign::Unsigned);
    case SpvOpBitFieldSExtract: return extractField(in, Sign::Signed);
    case SpvOpBitFieldInsert: return insertField(in);
    case SpvOpBitReverse: return in.each([&](Operand a) { return expand::reverseBits(emit, a); });
    case SpvOpBitCount: return in.each([&](Operand a) { return expand::populationCount(emit, a); });
    default: return std::nullopt;
  }
}

}  // namespace warploom::toolchain::spirv
