// Arithmetic on .f16 and .bf16. What the chip has no instruction for is done in singles. They have
// more than twice the precision, so a sum or a product that is rounded to a single and then
// narrowed is as if rounded once; an fma is not.
#include "toolchain/ptx/instructions/halves.hpp"

#include <array>
#include <tuple>
#include <utility>

#include "toolchain/expand/approximate.hpp"
#include "toolchain/ptx/instructions/instruction_set.hpp"
#include "toolchain/ptx/packing.hpp"

namespace warploom::toolchain::ptx {
namespace {

using expand::Emitter;
using expand::NarrowFormat;
using isa::Opcode;

constexpr std::uint32_t kSigns = 0x8000'8000;

// The instruction's type and .ftz, and what becomes of each result.
struct Elementwise {
  Instruction& in;
  NarrowFormat format = *narrowFormatOf(in.type);
  bool flush = in.take("ftz");
  bool saturate = false;
  bool positive = false;

  [[nodiscard]] bool isNative() const {
    return in.translator.config.features.fp16 && format == expand::kHalf && !flush && !saturate &&
           !positive;
  }

  // `operation` takes one single from each of the sources.
  template <std::size_t Count>
  Scalar apply(const std::array<Scalar, Count>& sources, auto&& operation) const {
    in.translator.noteExpanded(isa::Feature::Fp16);
    std::array<std::vector<ir::Operand>, Count> singles;
    for (std::size_t index = 0; index < Count; ++index) {
      singles[index] = widenElements(in.emit, sources[index], in.type, flush);
    }
    std::vector<Scalar> results(singles[0].size());
    for (std::size_t element = 0; element < results.size(); ++element) {
      results[element] = narrow(std::apply(
          [&](const auto&... source) { return operation(source[element]...); }, singles));
    }
    return packElements(in.emit, results, format.bits())[0];
  }

  [[nodiscard]] Scalar narrow(ir::Operand value) const {
    if (saturate) value = in.emit.fmul(value, expand::single(1), {.saturate = true});
    Scalar bits = expand::narrowSingle(in.emit, value, format);
    if (flush) bits = expand::flushDenormal(in.emit, bits, format);
    return positive ? expand::clampToPositive(in.emit, bits, format) : bits;
  }
};

template <Opcode kOnSingles, Opcode kOnHalves, bool kNegatesSecond = false>
void arithmetic(Instruction& in) {
  in.take("rn");
  const Elementwise each{.in = in, .saturate = in.take("sat")};
  const auto sources = in.sources<2>();
  const auto compute = [&](Opcode opcode, const ir::Operand& a, const ir::Operand& b) {
    return in.emit.compute(opcode, {a, kNegatesSecond ? ir::negated(b) : b});
  };
  if (each.isNative()) return in.setResult(compute(kOnHalves, sources[0].low, sources[1].low));
  in.setResult(each.apply(sources, [&](const ir::Operand& a, const ir::Operand& b) {
    return compute(kOnSingles, a, b);
  }));
}

// The product of two halves is an exact single, which spares Tesla its slow fused operation.
void multiplyAdd(Instruction& in) {
  in.take("rn");
  const Elementwise each{.in = in, .saturate = in.take("sat"), .positive = in.take("relu")};
  const auto sources = in.sources<3>();
  if (each.isNative()) {
    return in.setResult(
        in.emit.compute(Opcode::Hfma, {sources[0].low, sources[1].low, sources[2].low}));
  }
  in.setResult(each.apply(sources, [&](const auto& a, const auto& b, const auto& c) {
    return each.format == expand::kHalf
               ? expand::roundedToOdd(in.emit, Opcode::Fadd, {in.emit.fmul(a, b), c})
               : expand::roundedToOdd(in.emit, Opcode::Ffma, {a, b, c});
  }));
}

// Widening loses a NaN's sign, so .xorsign works on the bits. Only a NaN carries into its sign.
template <Opcode kOpcode>
void extreme(Instruction& in) {
  Emitter& emit = in.emit;
  expand::Extreme how = takeExtreme(in, kOpcode);
  const bool xorsSigns = std::exchange(how.xorsSigns, false);
  const auto sources = in.sources<2>();
  const Scalar chosen = Elementwise{in}.apply(
      sources, [&](const auto& a, const auto& b) { return expand::extremeOf(emit, how, a, b); });
  if (!xorsSigns) return in.setResult(chosen);
  const Scalar ofNumbers = emit.bitAnd(emit.bitNot(emit.add(chosen, 0x0001'0001)), kSigns);
  in.setResult(emit.bitOr(chosen, emit.bitAnd(emit.bitXor(sources[0], sources[1]), ofNumbers)));
}

template <Opcode kOpcode, std::uint32_t kMask>
void changeSign(Instruction& in) {
  in.translator.noteExpanded(isa::Feature::Fp16);
  const Elementwise each{in};
  const auto sources = in.sources<1>();
  const Scalar a = each.flush ? each.apply(sources, std::identity{}) : sources[0];
  in.setResult(in.emit.bitwise(kOpcode, a, kMask));
}

void powerOfTwo(Instruction& in) {
  in.take("approx");
  in.setResult(Elementwise{in}.apply(
      in.sources<1>(), [&](const ir::Operand& a) { return in.emit.compute(Opcode::Ex2, {a}); }));
}

void hyperbolicTangent(Instruction& in) {
  in.take("approx");
  in.setResult(Elementwise{in}.apply(
      in.sources<1>(), [&](const ir::Operand& a) { return expand::quickTanh(in.emit, a, false); }));
}

constexpr Form kForms[] = {
    {"add", kHalves, 3, arithmetic<Opcode::Fadd, Opcode::Hadd>},
    {"sub", kHalves, 3, arithmetic<Opcode::Fadd, Opcode::Hadd, true>},
    {"mul", kHalves, 3, arithmetic<Opcode::Fmul, Opcode::Hmul>},
    {"fma", kHalves, 4, multiplyAdd},
    {"min", kHalves, 3, extreme<Opcode::Fmin>},
    {"max", kHalves, 3, extreme<Opcode::Fmax>},
    {"abs", kHalves, 2, changeSign<Opcode::And, ~kSigns>},
    {"neg", kHalves, 2, changeSign<Opcode::Xor, kSigns>},
    {"ex2", kHalves, 2, powerOfTwo},
    {"tanh", kHalves, 2, hyperbolicTangent},
};

}  // namespace

std::optional<NarrowFormat> narrowFormatOf(Type type) {
  switch (type.format) {
    case Format::Plain: return type == kF16 ? std::optional(expand::kHalf) : std::nullopt;
    case Format::F16x2: return expand::kHalf;
    case Format::Bf16:
    case Format::Bf16x2: return expand::kBrain;
    case Format::Tf32: return expand::kTensorFloat;
    case Format::E4m3x2: return expand::kE4m3;
    case Format::E5m2x2: return expand::kE5m2;
    default: return std::nullopt;
  }
}

std::vector<ir::Operand> widenElements(Emitter& emit, const Scalar& packed, Type type, bool flush) {
  const NarrowFormat format = *narrowFormatOf(type);
  std::vector<ir::Operand> singles;
  for (unsigned position = 0; position < type.bits; position += format.bits()) {
    Scalar bits = emit.shiftRight(packed.low, position);
    if (flush) bits = expand::flushDenormal(emit, bits, format);
    singles.push_back(expand::widenToSingle(emit, bits, format));
  }
  return singles;
}

expand::Extreme takeExtreme(Instruction& in, Opcode opcode) {
  return {.opcode = opcode,
          .keepsNan = in.take("NaN"),
          .ofMagnitudes = in.take("abs"),
          .xorsSigns = in.take("xorsign")};
}

Scalar combineHalves(Instruction& in, isa::Atomic operation, const Scalar& a, const Scalar& b) {
  Opcode opcode = Opcode::Fadd;
  if (operation != isa::Atomic::Add) {
    opcode = operation == isa::Atomic::Min ? Opcode::Fmin : Opcode::Fmax;
  }
  return Elementwise{.in = in, .flush = false}.apply(
      std::array{a, b},
      [&](const auto& x, const auto& y) { return in.emit.compute(opcode, {x, y}); });
}

std::span<const Form> halfForms() {
  return kForms;
}

}  // namespace warploom::toolchain::ptx
