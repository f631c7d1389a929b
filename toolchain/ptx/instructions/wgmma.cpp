// A wgmma is a Wgset, and a Wgmma for every 8 columns. toolchain/codegen/async_sums.hpp has the
// back end's part.
#include "toolchain/ptx/instructions/async.hpp"
#include "toolchain/ptx/instructions/matrix.hpp"

namespace warploom::toolchain::ptx::matrix {
namespace {

using isa::Opcode;

// True for `other`, which is -1 or 0; the alternative is 1.
bool isNotOne(const Instruction& in, std::size_t index, std::int32_t other) {
  const auto value = static_cast<std::int32_t>(in.readConstant(index));
  if (value != 1 && value != other)
    in.reject({other == 0 ? "a transposition is 0 or 1" : "a scale is 1 or -1"});
  return value == other;
}

// The numbers after scale-d: the signs of floats, and then the transpositions of 16-bit ones.
isa::Modifiers factorsOf(const Instruction& in, const isa::Modifiers& product) {
  constexpr std::size_t kSigns = 4;
  const bool hasSigns = !isa::isInteger(product.elementA);
  const bool mayTranspose = isa::bitsOf(product.elementA) == 16;
  const bool isInRegisters = in.operandCount() > 1 && in.operand(1).form == Operand::Form::Vector;
  const std::size_t transpositions = !mayTranspose ? 0 : isInRegisters ? 1 : 2;
  in.requireOperands(kSigns + (hasSigns ? 2 : 0) + transpositions);
  return {.elementA = product.elementA,
          .elementB = product.elementB,
          .source = isInRegisters ? isa::Source::Registers : isa::Source::Descriptor,
          .transposeA = transpositions == 2 && !isNotOne(in, kSigns + 2, 0),
          .transposeB = mayTranspose && !isNotOne(in, in.operandCount() - 1, 0),
          .negate = hasSigns && isNotOne(in, kSigns, -1) != isNotOne(in, kSigns + 1, -1)};
}

void multiplyAsynchronously(Instruction& in) {
  expand::Emitter& emit = in.emit;
  if (in.take("sp")) in.reject({"sparse matrices are not supported"});
  const std::vector<std::string_view> types = takeTypes(in);
  if (types.size() != 3) in.reject({"needs the types of d, a and b"});
  const isa::Type type = sumsNamed(in, types[0]);
  isa::Modifiers product = takeProduct(in, types[1], types[2]);
  const unsigned bits = isa::bitsOf(product.elementA);
  if (bits < 8 || bits > 32) in.reject({"only elements of 8 to 32 bits are supported"});
  requireProduct(in, product, type, type);
  const Shape shape = takeShape(in);
  const unsigned slices = shape.n / 8;
  if (shape.m != 64 || shape.n % 8 != 0 || slices > isa::kMostSlices || shape.k * bits != 256)
    in.reject(
        {"m must be 64, n a multiple of 8 up to 256, and k as many elements as fill 32 bytes"});

  const isa::Modifiers factors = factorsOf(in, product);
  const ir::Operand a = factors.source == isa::Source::Registers
                            ? emit.tuple(readFragment(in, 1, 4))
                            : emit.pack(in.read(1, kB64));
  const ir::Operand b = emit.pack(in.read(2, kB64));
  const ir::Operand accumulates = in.readPredicate(3);
  const unsigned width = type == isa::Type::F16 ? 2 : 4;
  const Fragment sums = readFragment(in, 0, slices * width);

  emit.compute(Opcode::Wgset, {a, b}, factors);
  Fragment result;
  for (unsigned slice = 0; slice < slices; ++slice) {
    const ir::Operand next = emit.newWord(width);
    emit.append({.opcode = Opcode::Wgmma,
                 .dst = {next},
                 .src = {emit.tuple(std::span(&sums[slice * width], width)), accumulates,
                         ir::immediate(slice)},
                 .modifiers = {.type = type, .saturate = product.saturate}});
    append(result, next);
  }
  writeFragment(in, result);
}

}  // namespace

void translateWgmma(Instruction& in) {
  requireUnit(in, isa::Feature::Wgmma);
  if (in.take("mma_async")) return multiplyAsynchronously(in);
  if (in.isTyped) in.unsupported();
  if (translateGroups(in, isa::Group::Matrices)) return;
  in.requireOperands(0);
  // A fence takes no instruction: the scoreboard holds a Wgmma until its registers are written.
  in.requireOneOf({"fence"}, ".mma_async, .fence, .commit_group or .wait_group");
}

}  // namespace warploom::toolchain::ptx::matrix
