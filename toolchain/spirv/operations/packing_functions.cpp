// Two or four floats in one word, the first in its lowest bits.
#include <spirv/unified1/GLSL.std.450.h>

#include "toolchain/spirv/operation.hpp"

namespace warploom::toolchain::spirv {
namespace {

using expand::Scalar;
using expand::Sign;

enum class Field : std::uint8_t { Unsigned, Signed, Half };

float unitOf(Field field, unsigned bits) {
  return static_cast<float>((1U << (field == Field::Signed ? bits - 1 : bits)) - 1);
}

Scalar narrow(Maths& emit, const Operand& a, Field field, unsigned bits) {
  if (field == Field::Half) return emit.toHalf(a);
  const Operand floor = single(field == Field::Signed ? -1 : 0);
  const Operand clamped = emit.least(emit.greatest(a, floor), single(1));
  const Operand scaled = emit.times(clamped, single(unitOf(field, bits)));
  return emit.extend(emit.convert(isa::Type::S32, isa::Type::F32, scaled), bits, Sign::Unsigned);
}

Operand widen(Maths& emit, const Scalar& word, Field field, unsigned bits) {
  if (field == Field::Half) return emit.fromHalf(word.low);
  const Sign sign = field == Field::Signed ? Sign::Signed : Sign::Unsigned;
  const Operand whole = emit.convert(isa::Type::F32, isa::Type::S32, emit.extend(word, bits, sign));
  const Operand scaled = emit.over(whole, single(unitOf(field, bits)));
  return field == Field::Signed ? emit.greatest(scaled, single(-1)) : scaled;
}

Words pack(Operation& in, Field field) {
  Maths& emit = in.emit;
  const unsigned bits = 32 / in.type(0).words;
  Scalar word = 0;
  unsigned position = 0;
  for (const Operand& a : in.value(0)) {
    word = emit.bitOr(word, emit.shiftLeft(narrow(emit, a, field, bits), position));
    position += bits;
  }
  return {word.low};
}

Words unpack(Operation& in, Field field) {
  const unsigned bits = 32 / in.resultType().words;
  const Operand word = in.value(0)[0];
  Words result;
  for (unsigned position = 0; position < 32; position += bits) {
    result.push_back(widen(in.emit, in.emit.shiftRight(word, position), field, bits));
  }
  return result;
}

}  // namespace

Result packingFunction(Operation& in) {
  switch (in.extendedOp()) {
    case GLSLstd450PackUnorm4x8:
    case GLSLstd450PackUnorm2x16: return pack(in, Field::Unsigned);
    case GLSLstd450PackSnorm4x8:
    case GLSLstd450PackSnorm2x16: return pack(in, Field::Signed);
    case GLSLstd450PackHalf2x16: return pack(in, Field::Half);
    case GLSLstd450UnpackUnorm4x8:
    case GLSLstd450UnpackUnorm2x16: return unpack(in, Field::Unsigned);
    case GLSLstd450UnpackSnorm4x8:
    case GLSLstd450UnpackSnorm2x16: return unpack(in, Field::Signed);
    case GLSLstd450UnpackHalf2x16: return unpack(in, Field::Half);
    default: return std::nullopt;
  }
}

}  // namespace warploom::toolchain::spirv
