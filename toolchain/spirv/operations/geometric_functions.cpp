#include <spirv/unified1/GLSL.std.450.h>

#include "toolchain/spirv/operation.hpp"

namespace warploom::toolchain::spirv {
namespace {

using isa::Compare;

Operand dotOf(Operation& in, unsigned first, unsigned second) {
  const Words a = in.value(first);
  return in.emit.dot(a, in.value(second));
}

Words length(Maths& emit, const Words& a) {
  return {a.size() == 1 ? emit.withoutSign(a[0]) : emit.squareRoot(emit.dot(a, a))};
}

Words normalise(Maths& emit, const Words& a) {
  return emit.scaled(a, emit.sfu(isa::Opcode::Rsq, emit.dot(a, a)));
}

Words cross(Operation& in) {
  const Words a = in.value(0);
  const Words b = in.value(1);
  Words result;
  for (unsigned axis = 0; axis < 3; ++axis) {
    const unsigned next = (axis + 1) % 3;
    const unsigned last = (axis + 2) % 3;
    const Operand backwards = in.emit.times(a[last], b[next]);
    result.push_back(in.emit.multiplyAdd(a[next], b[last], ir::negated(backwards)));
  }
  return result;
}

Words faceForward(Operation& in) {
  Maths& emit = in.emit;
  const Operand faces = emit.holds(Compare::Lt, dotOf(in, 1, 2), single(0));
  return in.each([&](Operand normal) { return emit.choose(faces, normal, emit.opposite(normal)); });
}

Words reflect(Operation& in) {
  const Operand scale = in.emit.times(dotOf(in, 0, 1), single(-2));
  return in.each(
      [&](Operand ray, Operand normal) { return in.emit.multiplyAdd(normal, scale, ray); });
}

Words refract(Operation& in) {
  Maths& emit = in.emit;
  const Operand ratio = in.value(2)[0];
  const Operand cosine = dotOf(in, 0, 1);
  const Operand lessSineSquared = emit.multiplyAdd(cosine, cosine, single(-1));
  const Operand square = emit.multiplyAdd(emit.times(ratio, ratio), lessSineSquared, single(1));
  const Operand scale = emit.multiplyAdd(ratio, cosine, emit.squareRoot(square));
  const Operand isReflected = emit.holds(Compare::Lt, square, single(0));
  return in.each([&](Operand ray, Operand normal) {
    const Operand bent = emit.multiplyAdd(ir::negated(scale), normal, emit.times(ratio, ray));
    return emit.choose(isReflected, single(0), bent);
  });
}

}  // namespace

Result geometricFunction(Operation& in) {
  Maths& emit = in.emit;
  switch (in.extendedOp()) {
    case GLSLstd450Length: return length(emit, in.value(0));
    case GLSLstd450Distance:
      return length(emit, in.each([&](Operand a, Operand b) { return emit.minus(a, b); }));
    case GLSLstd450Normalize: return normalise(emit, in.value(0));
    case GLSLstd450Cross: return cross(in);
    case GLSLstd450FaceForward: return faceForward(in);
    case GLSLstd450Reflect: return reflect(in);
    case GLSLstd450Refract: return refract(in);
    default: return std::nullopt;
  }
}

}  // namespace warploom::toolchain::spirv
