#include "toolchain/glsl/ports.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "toolchain/glsl/source_text.hpp"

namespace warploom::toolchain::glsl {
namespace {

using spirv::Module;
using spirv::Type;
using Kind = Type::Kind;

// Far more than any stage can pass on, for only those that are used count there.
constexpr unsigned kMostDeclaredWords = 1U << 14;

}  // namespace

Ports::Ports(const ShaderSource& source, const Module& module, SpvStorageClass direction) {
  for (const spirv::Instruction* variable : module.globals()) {
    if (variable->operands[0] != direction) continue;
    const spirv::Id id = variable->result;
    const Type* type = module.type(variable->type).element;
    if (module.isPerVertex(*variable)) type = type->element;
    firstWords_[id] = words_;
    if (words_ + type->words > kMostDeclaredWords) {
      const std::string name = module.nameOf(id);
      refuseAt(source, name,
               fmt::format("'{}' is too large to pass between stages: at most {} words of inputs, "
                           "or of outputs, may be declared",
                           name, kMostDeclaredWords));
    }
    add(module, {module.nameOf(id), "", type, std::nullopt}, id, Module::kWhole);
    if (!module.decoration(type->id, SpvDecorationBlock)) continue;

    Port member = ports_.back();
    ports_.pop_back();
    words_ = member.firstWord;
    for (unsigned index = 0; index < type->count; ++index) {
      member.name = module.nameOf(type->id, index);
      member.block = member.isBuiltIn() ? "" : module.nameOf(type->id);
      member.type = type->members[index];
      add(module, member, type->id, index);
      member.location = ports_.back().location;
      if (member.location) *member.location += locationsOf(*member.type);
    }
  }
}

void Ports::add(const Module& module, Port port, spirv::Id id, unsigned member) {
  const auto given = [&](SpvDecoration which) { return module.decoration(id, which, member); };
  if (given(SpvDecorationLocation)) port.location = given(SpvDecorationLocation);
  port.component = given(SpvDecorationComponent).value_or(0);
  if (given(SpvDecorationNoPerspective)) port.interpolation = Interpolation::Linear;
  if (given(SpvDecorationFlat)) port.interpolation = Interpolation::Flat;
  port.firstWord = words_;
  words_ += port.type->words;
  ports_.push_back(std::move(port));
}

const Port& Ports::owning(unsigned word) const {
  return *std::prev(std::ranges::upper_bound(ports_, word, {}, &Port::firstWord));
}

const Port* Ports::named(std::string_view name, std::string_view block) const {
  const auto found = std::ranges::find_if(
      ports_, [&](const Port& port) { return port.name == name && port.block == block; });
  return found != ports_.end() ? &*found : nullptr;
}

const Port* Ports::feeding(const Port& input) const {
  const auto found = std::ranges::find_if(ports_, [&](const Port& port) {
    return port.location && port.location == input.location && port.component == input.component;
  });
  if (found != ports_.end()) return &*found;
  const Port* namesake = named(input.name, input.block);
  return namesake != nullptr && namesake->location && input.location ? nullptr : namesake;
}

unsigned locationsOf(const Type& type) {
  if (type.kind == Kind::Array || type.kind == Kind::Matrix) {
    return type.count * locationsOf(*type.element);
  }
  unsigned count = type.kind == Kind::Struct ? 0 : 1;
  for (const Type* member : type.members) count += locationsOf(*member);
  return count;
}

std::string describe(const Type& type) {
  switch (type.kind) {
    case Kind::Float: return "float";
    case Kind::Int: return "int";
    case Kind::Uint: return "uint";
    case Kind::Bool: return "bool";
    case Kind::Vector: {
      const bool isFloat = type.element->kind == Kind::Float;
      return fmt::format("{}vec{}", describe(*type.element).substr(0, isFloat ? 0 : 1), type.count);
    }
    case Kind::Matrix: return fmt::format("mat{}x{}", type.count, type.element->count);
    case Kind::Array: return fmt::format("{}[{}]", describe(*type.element), type.count);
    default: {
      std::string text = "struct {";
      for (const Type* member : type.members) text += " " + describe(*member) + ";";
      return text + " }";
    }
  }
}

}  // namespace warploom::toolchain::glsl
