#include "toolchain/glsl/uniforms.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace warploom::toolchain::glsl {
namespace {

using spirv::Type;
using Kind = Type::Kind;

Uniform::Kind kindOf(const Type& type) {
  switch (type.innermost()) {
    case Kind::Int: return Uniform::Kind::Int;
    case Kind::Uint: return Uniform::Kind::Uint;
    case Kind::Bool: return Uniform::Kind::Bool;
    case Kind::Sampler2d: return Uniform::Kind::Sampler2d;
    case Kind::Sampler3d: return Uniform::Kind::Sampler3d;
    case Kind::SamplerCube: return Uniform::Kind::SamplerCube;
    default: return Uniform::Kind::Float;
  }
}

struct Lister {
  const ParsedShader& parsed;
  const spirv::Module& module;
  std::vector<bool> isRead;
  std::vector<Uniform> found{};

  // `whole` has all but the sizes, and no kind unless it is a Bool that SPIR-V does not show.
  void add(Uniform whole, const Type& type) {
    const auto first = isRead.begin() + whole.offset / 4;
    if (std::find(first, first + type.words, true) == first + type.words) return;
    const bool isArray = type.kind == Kind::Array;
    const Kind element = isArray ? type.element->kind : type.kind;
    if (element != Kind::Struct && element != Kind::Array) {
      if (whole.kind != Uniform::Kind::Bool) whole.kind = kindOf(type);
      whole.words = type.words;
      whole.elements = isArray ? type.count : 1;
      found.push_back(whole);
      return;
    }
    for (unsigned index = 0; index < type.count; ++index) {
      Uniform part = whole;
      part.offset += 4 * type.offsetOf(index);
      if (isArray) {
        part.name += fmt::format("[{}]", index);
      } else {
        const std::string member = module.nameOf(type.id, index);
        part.name += whole.name.empty() ? member : "." + member;
        if (parsed.booleanMembers.contains(module.nameOf(type.id) + "." + member)) {
          part.kind = Uniform::Kind::Bool;
        }
      }
      add(part, type.part(index));
    }
  }
};

}  // namespace

std::vector<Uniform> listUniforms(const ParsedShader& parsed, const spirv::Module& module,
                                  const spirv::ConstantMemory& constants,
                                  const ir::Function& function) {
  Lister lister{parsed, module, constants.wordsReadBy(function)};
  for (const auto& [id, offset] : constants.offsets()) {
    const spirv::Instruction& variable = module.definition(id);
    if (variable.op != SpvOpVariable) continue;
    const Type& type = *module.type(variable.type).element;
    lister.add({.name = module.decoration(type.id, SpvDecorationBlock) ? "" : module.nameOf(id),
                .offset = 4 * offset,
                .hasInitialiser = variable.operands.size() > 1},
               type);
  }
  std::ranges::sort(lister.found, {}, &Uniform::offset);
  return lister.found;
}

}  // namespace warploom::toolchain::glsl
