// Angles, exponentials and roots: the SFU's functions, and what is built from them.
#include <spirv/unified1/GLSL.std.450.h>

#include <numbers>

#include "toolchain/expand/approximate.hpp"
#include "toolchain/spirv/operation.hpp"

namespace warploom::toolchain::spirv {
namespace {

using enum isa::Opcode;
using ir::absolute;
using isa::Compare;

constexpr float kPi = std::numbers::pi_v<float>;

// Abramowitz and Stegun's 4.4.46 and 4.4.49, for 0 to 1, from the highest power down.
constexpr std::array kArcCosineOverRoot{-0.0012624911F, 0.0066700901F,  -0.0170881256F,
                                        0.0308918810F,  -0.0501743046F, 0.0889789874F,
                                        -0.2145988016F, 1.5707963050F};
constexpr std::array kArcTangentInSquares{0.0028662257F,  -0.0161657367F, 0.0429096138F,
                                          -0.0752896400F, 0.1065626393F,  -0.1420889944F,
                                          0.1999355085F,  -0.3333314528F, 1.0F};

Operand polynomial(Maths& emit, std::span<const float> terms, const Operand& x) {
  Operand sum = single(terms[0]);
  for (const float term : terms.subspan(1)) sum = emit.multiplyAdd(sum, x, single(term));
  return sum;
}

Operand reflectedIf(Maths& emit, const Operand& condition, float about, const Operand& angle) {
  return emit.choose(condition, emit.minus(single(about), angle), angle);
}

Operand arcCosine(Maths& emit, const Operand& a) {
  const Operand root = emit.squareRoot(emit.minus(single(1), absolute(a)));
  const Operand angle = emit.times(root, polynomial(emit, kArcCosineOverRoot, absolute(a)));
  return reflectedIf(emit, emit.holds(Compare::Lt, a, single(0)), kPi, angle);
}

Operand arcTangent(Maths& emit, const Operand& y, const Operand& x) {
  const Operand larger = emit.greatest(absolute(x), absolute(y));
  // Saturation turns 0 / 0 into 0.
  const Operand ratio = emit.saturate(emit.over(emit.least(absolute(x), absolute(y)), larger));
  Operand angle =
      emit.times(ratio, polynomial(emit, kArcTangentInSquares, emit.times(ratio, ratio)));
  angle = reflectedIf(emit, emit.holds(Compare::Gt, absolute(y), absolute(x)), kPi / 2, angle);
  angle = reflectedIf(emit, emit.holds(Compare::Lt, x, single(0)), kPi, angle);
  return emit.withSignOf(angle, y);
}

Operand ofAngle(Maths& emit, isa::Opcode function, const Operand& angle) {
  return expand::ofRadians(emit, function, angle, emit.flushes());
}

Operand tangent(Maths& emit, const Operand& angle) {
  const Operand sine = ofAngle(emit, Sin, angle);
  return emit.over(sine, ofAngle(emit, Cos, angle));
}

Operand exponential(Maths& emit, const Operand& a) {
  return emit.sfu(Ex2, emit.times(a, single(std::numbers::log2e_v<float>)));
}

Operand logarithm(Maths& emit, const Operand& a) {
  return emit.times(emit.sfu(Lg2, a), single(std::numbers::ln2_v<float>));
}

// Shaders count on small whole powers of negative numbers, although GLSL does not define them.
Operand power(Maths& emit, const Operand& a, const Operand& exponent) {
  if (exponent == single(1)) return a;
  if (exponent == single(2)) return emit.times(a, a);
  if (exponent == single(3)) return emit.times(emit.times(a, a), a);
  if (exponent == single(4)) return power(emit, emit.times(a, a), single(2));
  return emit.sfu(Ex2, emit.times(emit.sfu(Lg2, a), exponent));
}

// (e^a + sign e^-a) / 2
Operand hyperbolic(Maths& emit, const Operand& a, float sign) {
  const Operand rising = emit.times(exponential(emit, a), single(0.5F));
  return emit.multiplyAdd(exponential(emit, ir::negated(a)), single(sign / 2), rising);
}

// log(a + sqrt(a^2 + term))
Operand area(Maths& emit, const Operand& a, float term) {
  return logarithm(emit, emit.plus(a, emit.squareRoot(emit.multiplyAdd(a, a, single(term)))));
}

Operand areaTangent(Maths& emit, const Operand& a) {
  const Operand above = emit.plus(single(1), a);
  return emit.times(logarithm(emit, emit.over(above, emit.minus(single(1), a))), single(0.5F));
}

Result ofOneNumber(Operation& in) {
  using Function = Operand (*)(Maths&, const Operand&);
  using A = const Operand&;
  static constexpr std::pair<unsigned, Function> kFunctions[] = {
      {GLSLstd450Radians, [](Maths& m, A a) { return m.times(a, single(kPi / 180)); }},
      {GLSLstd450Degrees, [](Maths& m, A a) { return m.times(a, single(180 / kPi)); }},
      {GLSLstd450Sin, [](Maths& m, A a) { return ofAngle(m, Sin, a); }},
      {GLSLstd450Cos, [](Maths& m, A a) { return ofAngle(m, Cos, a); }},
      {GLSLstd450Tan, tangent},
      {GLSLstd450Asin, [](Maths& m, A a) { return m.minus(single(kPi / 2), arcCosine(m, a)); }},
      {GLSLstd450Acos, arcCosine},
      {GLSLstd450Atan, [](Maths& m, A a) { return arcTangent(m, a, single(1)); }},
      {GLSLstd450Sinh, [](Maths& m, A a) { return hyperbolic(m, a, -1); }},
      {GLSLstd450Cosh, [](Maths& m, A a) { return hyperbolic(m, a, 1); }},
      {GLSLstd450Tanh, [](Maths& m, A a) { return expand::quickTanh(m, a, m.flushes()); }},
      {GLSLstd450Asinh, [](Maths& m, A a) { return m.withSignOf(area(m, absolute(a), 1), a); }},
      {GLSLstd450Acosh, [](Maths& m, A a) { return area(m, a, -1); }},
      {GLSLstd450Atanh, areaTangent},
      {GLSLstd450Exp, exponential},
      {GLSLstd450Log, logarithm},
      {GLSLstd450Exp2, [](Maths& m, A a) { return m.sfu(Ex2, a); }},
      {GLSLstd450Log2, [](Maths& m, A a) { return m.sfu(Lg2, a); }},
      {GLSLstd450Sqrt, [](Maths& m, A a) { return m.squareRoot(a); }},
      {GLSLstd450InverseSqrt, [](Maths& m, A a) { return m.sfu(Rsq, a); }},
  };
  for (const auto& row : kFunctions) {
    if (row.first == in.extendedOp()) {
      return in.each([&](Operand a) { return row.second(in.emit, a); });
    }
  }
  return std::nullopt;
}

}  // namespace

Result transcendentalFunction(Operation& in) {
  switch (in.extendedOp()) {
    case GLSLstd450Pow: return in.each([&](Operand a, Operand b) { return power(in.emit, a, b); });
    case GLSLstd450Atan2:
      return in.each([&](Operand y, Operand x) { return arcTangent(in.emit, y, x); });
    default: return ofOneNumber(in);
  }
}

}  // namespace warploom::toolchain::spirv
