#include "toolchain/spirv/operation.hpp"

#include <fmt/core.h>
#include <spirv-tools/libspirv.h>

namespace warploom::toolchain::spirv {
namespace {

void convertHalves(Maths& emit, const Type& type, Operand* words,
                   Operand (Maths::*convert)(const Operand&)) {
  if (type.kind == Type::Kind::Half) *words = (emit.*convert)(*words);
  for (unsigned index = 0; index < type.count; ++index) {
    convertHalves(emit, type.part(index), words + type.offsetOf(index), convert);
  }
}

}  // namespace

Words Values::of(Id id) const {
  const std::vector<std::uint32_t>* constant = module_.constant(id);
  if (constant == nullptr) return computed_.at(id);
  Words words(constant->size());
  std::ranges::transform(*constant, words.begin(), ir::immediate);
  return words;
}

Operation::Operation(const Module& shader, Maths& maths, const Values& values,
                     const Instruction& instruction)
    : module(shader),
      emit(maths),
      operands(std::span(instruction.operands).subspan(instruction.op == SpvOpExtInst ? 2 : 0)),
      values_(values),
      instruction_(instruction) {}

Words Operation::translate() {
  const auto unsupported = [this] {
    return fmt::format("this operation is not supported (SPIR-V's Op{})", spvOpcodeString(op()));
  };
  if (instruction_.type == 0) refuse(unsupported());
  emit.setPrecise(module.hasInvariantOutput() ||
                  module.decoration(instruction_.result, SpvDecorationNoContraction));
  for (const auto family : {rearrange, computeWithHalves}) {
    if (Result result = family(*this)) return *result;
  }
  widensHalves_ = true;
  constexpr std::array kCore{computeWithFloats, computeWithIntegers, decide, computeWithMatrices,
                             useTexture};
  constexpr std::array kExtended{commonFunction, transcendentalFunction, geometricFunction,
                                 packingFunction, computeWithMatrices};
  for (const auto family : op() == SpvOpExtInst ? kExtended : kCore) {
    if (Result result = family(*this)) {
      convertHalves(emit, resultType(), result->data(), &Maths::toHalf);
      return *result;
    }
  }
  refuse(unsupported());
}

Words Operation::valueOf(Id id) {
  Words words = values_.of(id);
  if (widensHalves_) convertHalves(emit, module.typeOf(id), words.data(), &Maths::fromHalf);
  return words;
}

std::vector<std::array<Operand, 3>> Operation::components(unsigned count) {
  std::vector<Words> arguments;
  std::size_t length = 0;
  for (unsigned index = 0; index < count; ++index) {
    length = std::max(length, arguments.emplace_back(value(index)).size());
  }
  std::vector<std::array<Operand, 3>> result(length);
  for (unsigned index = 0; index < count; ++index) {
    const Words& words = arguments[index];
    for (std::size_t at = 0; at < length; ++at) result[at][index] = words[at % words.size()];
  }
  return result;
}

}  // namespace warploom::toolchain::spirv
