// mma, and the instructions that move its fragments.
#include <string>

#include "toolchain/expand/warp.hpp"
#include "toolchain/ptx/instructions/matrix.hpp"

namespace warploom::toolchain::ptx {
namespace matrix {
namespace {

using expand::fromLane;
using isa::Opcode;
using isa::Tile;

constexpr ir::Operand kLane = ir::special(isa::Special::Lane);

Tile tileOf(const Instruction& in, const Shape& shape, isa::Element element) {
  const unsigned bits = shape.k * isa::bitsOf(element);
  if (element == isa::Element::F64) {
    const bool isDeep = shape == Shape{16, 8, 8} || shape == Shape{16, 8, 16};
    if (isDeep || shape == Shape{8, 8, 4} || shape == Shape{16, 8, 4}) return Tile::M8N8;
  } else if (shape == Shape{8, 8, 4} && element == isa::Element::F16) {
    return Tile::QuadPairs;
  } else if (shape.n == 8 && shape.m == 16 && (bits == 128 || bits == 256)) {
    return bits == 128 ? Tile::M16N8K16 : Tile::M16N8K32;
  } else if (shape.n == 8 && shape.m == 8 && bits == 128) {
    return Tile::M8N8;
  }
  in.reject({"these factors do not come in this shape"});
}

void multiplyDoubles(Instruction& in, const isa::Modifiers& product, const Shape& shape) {
  const unsigned rowBlocks = shape.m / 8;
  const unsigned steps = shape.k / 4;
  const Fragment a = readFragment(in, 1, 2 * rowBlocks * steps, true);
  const Fragment b = readFragment(in, 2, 2 * steps, true);
  Fragment sums = readFragment(in, 3, 4 * rowBlocks, true);
  for (unsigned step = 0; step < steps; ++step) {
    Fragment next;
    for (unsigned block = 0; block < rowBlocks; ++block) {
      append(next, multiply(in, product, {&a[2 * (step * rowBlocks + block)], 2}, {&b[2 * step], 2},
                            {&sums[4 * block], 4}));
    }
    sums = next;
  }
  writeFragment(in, sums, true);
}

// As halves, a lane has one row of its quad pair's sums. As floats it has half of each of two.
Fragment spreadOverQuadPair(Instruction& in, const Fragment& halves) {
  expand::Emitter& emit = in.emit;
  gatherMembers(in, ~0U);
  const ir::Operand isRight = emit.compare(isa::Compare::Ne, emit.bitAnd(kLane, 2), 0);
  Fragment pairs;
  for (unsigned pair = 0; pair < 4; ++pair) {
    const Scalar owner = emit.bitOr(emit.bitAnd(kLane, ~2U), pair % 2 * 2);
    const Scalar left = fromLane(emit, halves[pair / 2 * 2], owner);
    const Scalar right = fromLane(emit, halves[pair / 2 * 2 + 1], owner);
    pairs.push_back(emit.select(isRight, right, left).low);
  }
  return convertSums(emit, pairs, isa::Type::F16, isa::Type::F32);
}

void multiplyInQuadPairs(Instruction& in, isa::Modifiers product, isa::Type c, isa::Type d) {
  if (c == isa::Type::F32 && d != c) in.reject({"with .f32 for c, d must be .f32"});
  const Fragment a = readFragment(in, 1, 2);
  const Fragment b = readFragment(in, 2, 2);
  Fragment sums = readFragment(in, 3, c == isa::Type::F16 ? 4 : 8);
  if (c != d) sums = spreadOverQuadPair(in, sums);
  Fragment result;
  for (std::size_t first = 0; first < sums.size(); first += 4) {
    product.high = first != 0;
    append(result, multiply(in, product, a, b, {&sums[first], 4}));
  }
  writeFragment(in, result);
}

// The modifiers of ldmatrix and stmatrix; returns the number of matrices.
unsigned takeMatrices(Instruction& in) {
  requireUnit(in, isa::Feature::Mma);
  in.requireOneOf({"m8n8"}, ".m8n8");
  return 1U << in.requireOneOf({"x1", "x2", "x4"}, ".x1, .x2 or .x4");
}

void loadMatrices(Instruction& in) {
  const unsigned count = takeMatrices(in);
  const ir::Operand address = sharedOperand(in, locate(in, in.operand(1), in.takeSpace()));
  Fragment words;
  append(words, in.emit.compute(Opcode::Ldm, {address},
                                {.type = typeOfWords(count), .transposeA = in.take("trans")}));
  writeFragment(in, words);
}

void storeMatrices(Instruction& in) {
  const unsigned count = takeMatrices(in);
  const ir::Operand address = sharedOperand(in, locate(in, in.operand(0), in.takeSpace()));
  in.emit.compute(Opcode::Stm, {address, in.emit.tuple(readFragment(in, 1, count))},
                  {.type = typeOfWords(count), .transposeA = in.take("trans")});
}

// Lane 4g + t wants element g of rows 2t and 2t + 1.
void transposeMatrix(Instruction& in) {
  expand::Emitter& emit = in.emit;
  requireUnit(in, isa::Feature::Mma);
  in.requireOneOf({"m8n8"}, ".m8n8");
  in.requireOneOf({"trans"}, ".trans");
  const ir::Operand word = in.read(1, kB32).low;
  gatherMembers(in, ~0U);
  const Scalar row = emit.shiftLeft(emit.bitAnd(kLane, 3), 3);
  const Scalar owner = emit.bitOr(row, emit.shiftRight(kLane, 3));
  const Scalar shift = emit.shiftLeft(emit.bitAnd(kLane, 4), 2);
  const Scalar low = emit.bitAnd(emit.shiftRight(fromLane(emit, word, owner), shift), 0xffff);
  const Scalar high = emit.shiftRight(fromLane(emit, word, emit.add(owner, 4)), shift);
  in.setResult(emit.bitOr(low, emit.shiftLeft(high, 16)), kB32);
}

// A kernel keeps the registers that it was launched with.
void setRegisters(Instruction& in) {
  requireUnit(in, isa::Feature::Wgmma);
  in.requireOneOf({"inc", "dec"}, ".inc or .dec");
  const std::uint64_t count = in.readConstant(0);
  if (count < 24 || count > 256 || count % 8 != 0)
    in.reject({"takes a multiple of 8 from 24 to 256, not ", std::to_string(count)});
}

constexpr TypeSet kB16 = setOf(Kind::Bits, 16);

constexpr Form kForms[] = {
    {"mma", kAnyType, kVaries, translateMma},     {"wmma", kAnyType, kVaries, translateWmma},
    {"wgmma", kAnyType, kVaries, translateWgmma}, {"ldmatrix", kB16, 2, loadMatrices},
    {"stmatrix", kB16, 2, storeMatrices},         {"movmatrix", kB16, 2, transposeMatrix},
    {"setmaxnreg", setOf(kU32), 1, setRegisters},
};

}  // namespace

void translateMma(Instruction& in) {
  if (in.takeOneOf({"sp", "sp::ordered_metadata"}))
    in.reject({"sparse matrices are not supported"});
  const std::vector<std::string_view> types = takeTypes(in);
  if (types.size() != 4) in.reject({"needs the types of d, a, b and c"});
  in.requireOperands(4);
  const Shape shape = takeShape(in);
  const std::vector<bool> areRows = takeLayouts(in, 2);
  const isa::Type d = sumsNamed(in, types[0]);
  const isa::Type c = sumsNamed(in, types[3]);
  isa::Modifiers product = takeProduct(in, types[1], types[2]);
  product.tile = tileOf(in, shape, product.elementA);
  product.transposeA = !areRows[0];
  product.transposeB = areRows[1];
  requireProduct(in, product, c, d);
  requireUnit(in, product.tile == Tile::QuadPairs ? isa::Feature::TensorCores : isa::Feature::Mma);
  if (product.tile == Tile::QuadPairs) return multiplyInQuadPairs(in, product, c, d);
  if (d == isa::Type::F64) return multiplyDoubles(in, product, shape);

  const unsigned rowBlocks = isa::rowBlocksOf(product.tile);
  const unsigned steps = isa::stepsOf(product.tile);
  const Fragment a = readFragment(in, 1, rowBlocks * steps);
  const Fragment b = readFragment(in, 2, steps);
  const Fragment sums = readFragment(in, 3, rowBlocks * (c == isa::Type::F16 ? 1 : 2));
  Fragment result;
  append(result, multiply(in, product, a, b, convertSums(in.emit, sums, c, product.type)));
  writeFragment(in, convertSums(in.emit, result, product.type, d));
}

}  // namespace matrix

std::span<const Form> matrixForms() {
  return matrix::kForms;
}

}  // namespace warploom::toolchain::ptx
