#include "toolchain/expand/approximate.hpp"

#include <numbers>

namespace warploom::toolchain::expand {

using ir::Operand;
using isa::Compare;
using isa::Opcode;

Operand quickDivide(Emitter& emit, const Operand& a, const Operand& b, bool flush) {
  return emit.fmul(a, emit.compute(Opcode::Rcp, {b}, {.flush = flush}), {.flush = flush});
}

// Scaling both operands keeps the divisor's reciprocal a normal number.
Operand scaledDivide(Emitter& emit, const Operand& a, const Operand& b, bool flush) {
  const Operand huge = emit.fcompare(Compare::Gt, ir::absolute(b), single(0x1p126F), flush);
  Operand scale = emit.select(huge, single(0.25F), single(1)).low;
  if (!flush) {
    const Operand tiny = emit.fcompare(Compare::Lt, ir::absolute(b), single(0x1p-126F));
    scale = emit.select(tiny, single(0x1p24F), scale).low;
  }
  const Operand divisor = emit.fmul(b, scale, {.flush = flush});
  return quickDivide(emit, emit.fmul(a, scale, {.flush = flush}), divisor, flush);
}

// Unlike a * rsq(a), this is right for zero and infinity.
Operand quickSquareRoot(Emitter& emit, const Operand& a, bool flush) {
  const Operand inverseRoot = emit.compute(Opcode::Rsq, {a}, {.flush = flush});
  return emit.compute(Opcode::Rcp, {inverseRoot}, {.flush = flush});
}

// 1 - 2 / (e^2a + 1) cancels near zero, where a itself is closer.
Operand quickTanh(Emitter& emit, const Operand& a, bool flush) {
  const isa::Modifiers mode{.flush = flush};
  const Operand power = emit.fmul(a, single(2 * std::numbers::log2e_v<float>), mode);
  const Operand exponential = emit.compute(Opcode::Ex2, {power}, mode);
  const Operand divisor = emit.compute(Opcode::Fadd, {exponential, single(1)}, mode);
  const Operand fraction = quickDivide(emit, single(-2), divisor, flush);
  const Operand far = emit.compute(Opcode::Fadd, {fraction, single(1)}, mode);
  const Operand nearZero = emit.fcompare(Compare::Lt, ir::absolute(a), single(0x1p-7F), flush);
  return emit.select(nearZero, a, far).low;
}

Operand ofRadians(Emitter& emit, Opcode function, const Operand& angle, bool flush) {
  const Operand turns =
      emit.fmul(angle, single(std::numbers::inv_pi_v<float> / 2), {.flush = flush});
  return emit.compute(function, {turns}, {.flush = flush});
}

}  // namespace warploom::toolchain::expand
