#include "toolchain/spirv/maths.hpp"

#include "toolchain/expand/approximate.hpp"

namespace warploom::toolchain::spirv {

using enum isa::Opcode;

ir::Operand Maths::plus(const Operand& a, const Operand& b) {
  return compute(Fadd, {a, b}, {.flush = flushes()});
}

// Adding -0 changes no product, and leaves nothing for a sum to take over.
ir::Operand Maths::times(const Operand& a, const Operand& b) {
  return isPrecise_ ? multiplyAdd(a, b, single(-0.0F))
                    : compute(Fmul, {a, b}, {.flush = flushes()});
}

ir::Operand Maths::multiplyAdd(const Operand& a, const Operand& b, const Operand& c) {
  const isa::Opcode opcode = multiplyAddOpcode();
  return compute(opcode, {a, b, c}, {.flush = opcode == Ffma && flushes()});
}

ir::Operand Maths::dot(std::span<const Operand> a, std::span<const Operand> b) {
  Operand sum = times(a[0], b[0]);
  for (std::size_t index = 1; index < a.size(); ++index) sum = multiplyAdd(a[index], b[index], sum);
  return sum;
}

Words Maths::scaled(Words words, const Operand& factor) {
  for (Operand& word : words) word = times(word, factor);
  return words;
}

ir::Operand Maths::least(const Operand& a, const Operand& b) {
  return compute(Fmin, {a, b}, {.flush = flushes()});
}

ir::Operand Maths::greatest(const Operand& a, const Operand& b) {
  return compute(Fmax, {a, b}, {.flush = flushes()});
}

ir::Operand Maths::saturate(const Operand& a) {
  return compute(Fadd, {a, single(-0.0F)}, {.flush = flushes(), .saturate = true});
}

ir::Operand Maths::whole(const Operand& a, isa::Rounding rounding) {
  return compute(Cvt, {a},
                 {.type = isa::Type::F32,
                  .sourceType = isa::Type::F32,
                  .rounding = rounding,
                  .flush = flushes(),
                  .integral = true});
}

ir::Operand Maths::sfu(isa::Opcode function, const Operand& a) {
  return compute(function, {a}, {.flush = flushes()});
}

ir::Operand Maths::squareRoot(const Operand& a) {
  return expand::quickSquareRoot(*this, a, flushes());
}

ir::Operand Maths::withSignOf(const Operand& positive, const Operand& other) {
  return bitOr(positive, bitAnd(other, expand::kSignBit)).low;
}

}  // namespace warploom::toolchain::spirv
