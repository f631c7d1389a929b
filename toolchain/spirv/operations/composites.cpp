// Operations that move words about and do not look into them.
#include "toolchain/spirv/operation.hpp"

namespace warploom::toolchain::spirv {
namespace {

Words joined(Operation& in, std::size_t count) {
  Words all;
  for (unsigned index = 0; index < count; ++index) {
    const Words part = in.value(index);
    all.insert(all.end(), part.begin(), part.end());
  }
  return all;
}

unsigned offsetOfPart(const Type& whole, std::span<const std::uint32_t> path) {
  if (path.empty()) return 0;
  return whole.offsetOf(path[0]) + offsetOfPart(whole.part(path[0]), path.subspan(1));
}

Words extract(Operation& in) {
  const Words whole = in.value(0);
  const auto first = whole.begin() + offsetOfPart(in.type(0), in.operands.subspan(1));
  return {first, first + in.resultType().words};
}

Words insert(Operation& in) {
  Words whole = in.value(1);
  std::ranges::copy(in.value(0), whole.begin() + offsetOfPart(in.type(1), in.operands.subspan(2)));
  return whole;
}

Words shuffle(Operation& in) {
  const Words both = joined(in, 2);
  Words result;
  for (const std::uint32_t index : in.operands.subspan(2)) {
    result.push_back(index < both.size() ? both[index] : ir::immediate(0));
  }
  return result;
}

Words extractAtIndex(Operation& in) {
  const Words vector = in.value(0);
  const Operand index = in.value(1)[0];
  Operand found = vector[0];
  for (unsigned at = 1; at < vector.size(); ++at) {
    found = in.emit.choose(in.emit.compare(isa::Compare::Eq, index, at), vector[at], found);
  }
  return {found};
}

Words insertAtIndex(Operation& in) {
  unsigned at = 0;
  return in.each([&](Operand old, Operand given, Operand index) {
    return in.emit.choose(in.emit.compare(isa::Compare::Eq, index, at++), given, old);
  });
}

}  // namespace

Result rearrange(Operation& in) {
  switch (in.op()) {
    case SpvOpCopyObject:
    case SpvOpImage: return in.value(0);
    case SpvOpBitcast:
      return in.type(0).words == in.resultType().words ? Result(in.value(0)) : std::nullopt;
    case SpvOpCompositeConstruct: return joined(in, in.operands.size());
    case SpvOpCompositeExtract: return extract(in);
    case SpvOpCompositeInsert: return insert(in);
    case SpvOpVectorShuffle: return shuffle(in);
    case SpvOpVectorExtractDynamic: return extractAtIndex(in);
    case SpvOpVectorInsertDynamic: return insertAtIndex(in);
    case SpvOpSelect:
      return in.each([&](Operand condition, Operand a, Operand b) {
        return in.emit.choose(in.emit.isTrue(condition), a, b);
      });
    default: return std::nullopt;
  }
}

}  // namespace warploom::toolchain::spirv
