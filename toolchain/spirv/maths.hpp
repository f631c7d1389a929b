// A shader's floats and booleans, in the instructions that the chip at hand has for them.
#pragma once

#include <span>
#include <vector>

#include "tlm/config/config.hpp"
#include "toolchain/expand/emitter.hpp"
#include "toolchain/expand/float_format.hpp"

namespace warploom::toolchain::spirv {

using expand::single;
using ir::Operand;
using Words = std::vector<Operand>;

// A float argument may be ir::negated or ir::absolute, except in `choose`. Results never are.
class Maths : public expand::Emitter {
 public:
  Maths(ir::Function& function, const Config& config) : Emitter(function), config_(config) {}

  [[nodiscard]] const Config& config() const { return config_; }
  [[nodiscard]] bool flushes() const { return !config_.features.fp32Denormals; }
  [[nodiscard]] isa::Opcode multiplyAddOpcode() const {
    return config_.features.fusedMultiplyAdd ? isa::Opcode::Ffma : isa::Opcode::Fmad;
  }
  // While this is set, a product will be rounded by itself and not joined to a sum.
  void setPrecise(bool isPrecise) { isPrecise_ = isPrecise; }
  [[nodiscard]] bool isPrecise() const { return isPrecise_; }

  Operand plus(const Operand& a, const Operand& b);
  Operand minus(const Operand& a, const Operand& b) { return plus(a, ir::negated(b)); }
  Operand times(const Operand& a, const Operand& b);
  Operand over(const Operand& a, const Operand& b) { return times(a, sfu(isa::Opcode::Rcp, b)); }
  Operand multiplyAdd(const Operand& a, const Operand& b, const Operand& c);
  Operand dot(std::span<const Operand> a, std::span<const Operand> b);
  Words scaled(Words words, const Operand& factor);

  Operand least(const Operand& a, const Operand& b);
  Operand greatest(const Operand& a, const Operand& b);
  Operand saturate(const Operand& a);
  Operand whole(const Operand& a, isa::Rounding rounding);
  Operand sfu(isa::Opcode function, const Operand& a);
  Operand squareRoot(const Operand& a);

  // These take plain words.
  Operand opposite(const Operand& a) { return bitXor(a, expand::kSignBit).low; }
  Operand withoutSign(const Operand& a) { return bitAnd(a, ~expand::kSignBit).low; }
  Operand withSignOf(const Operand& positive, const Operand& other);

  Operand holds(isa::Compare how, const Operand& a, const Operand& b) {
    return fcompare(how, a, b, flushes());
  }
  Operand choose(const Operand& condition, const Operand& a, const Operand& b) {
    return select(condition, a, b).low;
  }
  // Booleans are words. The back end sees through these two.
  Operand toBool(const Operand& condition) { return select(condition, 1, 0).low; }
  Operand isTrue(const Operand& word) { return compare(isa::Compare::Ne, word, 0); }

  Operand fromHalf(const Operand& half) { return convert(isa::Type::F32, isa::Type::F16, half); }
  Operand toHalf(const Operand& a) { return convert(isa::Type::F16, isa::Type::F32, a); }

 private:
  const Config& config_;
  bool isPrecise_ = false;
};

}  // namespace warploom::toolchain::spirv
