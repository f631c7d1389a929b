// Arithmetic on floats, their conversions and their derivatives.
#include "toolchain/spirv/operation.hpp"

namespace warploom::toolchain::spirv {
namespace {

using isa::Opcode;
using isa::Rounding;

// The quotient comes from a reciprocal, and may fall just short of a whole number.
Operand modulo(Maths& emit, const Operand& a, const Operand& b) {
  const Operand quotient = emit.whole(emit.over(a, b), Rounding::Down);
  const Operand rest = emit.multiplyAdd(ir::negated(b), quotient, a);
  return emit.choose(emit.holds(isa::Compare::Eq, rest, b), single(0), rest);
}

Words convert(Operation& in, isa::Type to, isa::Type from, Rounding rounding) {
  return in.each([&](Operand a) { return in.emit.convert(to, from, a, rounding); });
}

Words differentiate(Operation& in, Opcode opcode) {
  return in.each([&](Operand a) { return in.emit.compute(opcode, {a}); });
}

Operand width(Maths& emit, const Operand& a) {
  const Operand across = emit.compute(Opcode::Ddx, {a});
  return emit.plus(ir::absolute(across), ir::absolute(emit.compute(Opcode::Ddy, {a})));
}

}  // namespace

Result computeWithFloats(Operation& in) {
  using enum isa::Type;
  Maths& emit = in.emit;
  switch (in.op()) {
    case SpvOpFNegate: return in.each([&](Operand a) { return emit.opposite(a); });
    case SpvOpFAdd: return in.each([&](Operand a, Operand b) { return emit.plus(a, b); });
    case SpvOpFSub: return in.each([&](Operand a, Operand b) { return emit.minus(a, b); });
    case SpvOpFMul:
    case SpvOpVectorTimesScalar:
    case SpvOpMatrixTimesScalar:
      return in.each([&](Operand a, Operand b) { return emit.times(a, b); });
    case SpvOpFDiv: return in.each([&](Operand a, Operand b) { return emit.over(a, b); });
    case SpvOpFMod: return in.each([&](Operand a, Operand b) { return modulo(emit, a, b); });
    case SpvOpDot: {
      const Words a = in.value(0);
      return Words{emit.dot(a, in.value(1))};
    }
    case SpvOpFConvert: return in.value(0);
    case SpvOpConvertFToS: return convert(in, S32, F32, Rounding::Zero);
    case SpvOpConvertFToU: return convert(in, U32, F32, Rounding::Zero);
    case SpvOpConvertSToF: return convert(in, F32, S32, Rounding::Nearest);
    case SpvOpConvertUToF: return convert(in, F32, U32, Rounding::Nearest);
    case SpvOpDPdx:
    case SpvOpDPdxFine:
    case SpvOpDPdxCoarse: return differentiate(in, Opcode::Ddx);
    case SpvOpDPdy:
    case SpvOpDPdyFine:
    case SpvOpDPdyCoarse: return differentiate(in, Opcode::Ddy);
    case SpvOpFwidth:
    case SpvOpFwidthFine:
    case SpvOpFwidthCoarse: return in.each([&](Operand a) { return width(emit, a); });
    default: return std::nullopt;
  }
}

}  // namespace warploom::toolchain::spirv
