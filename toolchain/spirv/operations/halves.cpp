// Sums and products of halves: two at a time where the chip can, and else by way of floats.
#include <spirv/unified1/GLSL.std.450.h>

#include "toolchain/expand/narrow_float.hpp"
#include "toolchain/spirv/operation.hpp"

namespace warploom::toolchain::spirv {
namespace {

using enum isa::Opcode;

// joinHalfPairs knows these forms, and removes them between one operation and the next.
Operand pairOf(Maths& emit, const Operand& low, const Operand& high) {
  return emit.compute(Imad24, {high, ir::immediate(0x1'0000), low});
}

Words halvesOf(Maths& emit, const Operand& pair) {
  return {emit.bitAnd(pair, 0xffff).low, emit.shiftRight(pair, 16).low};
}

Words inPairs(Operation& in, isa::Opcode opcode) {
  const unsigned count = in.resultType().words;
  Words result;
  for (unsigned low = 0; low < count; low += 2) {
    std::array<Operand, 3> pairs{};
    for (unsigned index = 0; index < in.operands.size(); ++index) {
      const Words halves = in.value(index);
      const Operand& first = halves[low % halves.size()];
      pairs[index] =
          low + 1 < count ? pairOf(in.emit, first, halves[(low + 1) % halves.size()]) : first;
    }
    pairs[1].negate = in.op() == SpvOpFSub;
    const Words two = halvesOf(in.emit, in.emit.compute(opcode, {pairs[0], pairs[1], pairs[2]}));
    result.insert(result.end(), two.begin(), two.end());
  }
  result.resize(count);
  return result;
}

// A float has digits enough for a sum or a product to be rounded twice, but not for both together.
Words multiplyAddAsFloats(Operation& in) {
  Maths& emit = in.emit;
  return in.each([&](Operand a, Operand b, Operand c) {
    return emit.toHalf(expand::roundedToOdd(
        emit, emit.multiplyAddOpcode(), {emit.fromHalf(a), emit.fromHalf(b), emit.fromHalf(c)}));
  });
}

}  // namespace

Result computeWithHalves(Operation& in) {
  Maths& emit = in.emit;
  if (in.op() == SpvOpBitcast) {
    const Words words = in.value(0);
    return words.size() == 1 ? halvesOf(emit, words[0]) : Words{pairOf(emit, words[0], words[1])};
  }
  if (in.resultType().innermost() != Type::Kind::Half) return std::nullopt;
  const bool hasPairs = emit.config().features.fp16;
  if (in.op() == SpvOpExtInst && in.extendedOp() == GLSLstd450Fma) {
    return hasPairs ? inPairs(in, Hfma) : multiplyAddAsFloats(in);
  }
  if (in.op() == SpvOpFNegate) {
    return in.each([&](Operand a) { return emit.bitXor(a, expand::kHalf.signBit()); });
  }
  const bool adds = in.op() == SpvOpFAdd || in.op() == SpvOpFSub;
  const bool multiplies = in.op() == SpvOpFMul || in.op() == SpvOpVectorTimesScalar;
  if (hasPairs && (adds || multiplies)) return inPairs(in, adds ? Hadd : Hmul);
  if (multiplies) emit.setPrecise(true);
  return std::nullopt;
}

}  // namespace warploom::toolchain::spirv
