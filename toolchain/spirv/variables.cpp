#include "toolchain/spirv/variables.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace warploom::toolchain::spirv {
namespace {

using Home = Variable::Home;

// Up to this size, choosing among registers is quicker than a trip to local memory.
constexpr unsigned kMostIndexedRegisters = 16;

}  // namespace

Variables::Variables(const Module& module, Maths& emit, Environment& environment,
                     ConstantMemory& constants)
    : module_(module),
      emit_(emit),
      environment_(environment),
      constants_(constants),
      indexing_(findIndexing(module)) {}

Pointer Variables::create(const Instruction& declaration, unsigned line) {
  Variable& variable = all_.emplace_back(Variable{&declaration});
  const Type& type = *module_.type(declaration.type).element;
  settle(variable, type, line);
  return {&variable, &type};
}

Pointer Variables::global(Id id, unsigned line) {
  if (!globals_.contains(id)) globals_[id] = create(module_.definition(id), line);
  return globals_[id];
}

void Variables::settle(Variable& variable, const Type& type, unsigned line) {
  const Id id = variable.declaration->result;
  const std::vector<std::uint32_t>& operands = variable.declaration->operands;
  const Config::Limits& limits = emit_.config().limits;
  const auto require = [&](std::size_t words, unsigned limit, std::string_view key) {
    if (4 * words <= limit && words < Type::kTooManyWords) return;
    const std::string name = module_.nameOf(id);
    module_.refuse(line, fmt::format("'{}' does not fit in the {} bytes of {}",
                                     name.empty() ? module_.nameOf(type.id) : name, limit, key));
  };
  const auto placeConstants = [&](Id owner, Id contents) {
    variable.home = Home::Constant;
    variable.start = constants_.place(owner, type.words, module_.constant(contents));
    require(constants_.words().size(), limits.constantBytes, "limits.constant_bytes");
  };
  if (operands[0] == SpvStorageClassInput || operands[0] == SpvStorageClassOutput) {
    variable.home = operands[0] == SpvStorageClassInput ? Home::Input : Home::Output;
  } else if (operands[0] != SpvStorageClassFunction && operands[0] != SpvStorageClassPrivate) {
    placeConstants(id, operands.size() > 1 ? operands[1] : 0);
  } else if (const auto table = indexing_.tables.find(id); table != indexing_.tables.end()) {
    placeConstants(table->second, table->second);
  } else if (type.words > kMostIndexedRegisters && indexing_.indexed.contains(id)) {
    variable.home = Home::Local;
    variable.start = localWords_;
    localWords_ += type.words;
    require(localWords_, limits.localBytes, "limits.local_bytes");
    emit_.function().localBytes = std::max(emit_.function().localBytes, 4 * localWords_);
  } else {
    require(type.words, limits.localBytes + 4 * limits.registersPerThread,
            "limits.local_bytes and the registers");
    variable.registers.resize(type.words);
    for (Operand& word : variable.registers) word = emit_.newWord();
  }
}

Pointer Variables::partOf(Pointer whole, const Operand& index) {
  const Type& type = *whole.type;
  if (index.isImmediate()) {
    const unsigned which = std::min(index.bits, type.count - 1);
    whole.offset += type.offsetOf(which);
    whole.type = &type.part(which);
    return whole;
  }
  const Operand bounded = emit_.minimum(index, type.count - 1, expand::Sign::Unsigned).low;
  const Instruction& declaration = *whole.variable->declaration;
  if (module_.isPerVertex(declaration) && &type == module_.type(declaration.type).element) {
    whole.vertex = bounded;
  } else {
    whole.steps.push_back({bounded, type.element->words, type.count});
  }
  whole.type = type.element;
  return whole;
}

Operand Variables::localAddress(const Pointer& pointer, unsigned word) {
  const auto bytes = static_cast<std::int32_t>(4 * (pointer.variable->start + word));
  return emit_.address(isa::OperandKind::Local, bytesOf(emit_, pointer.steps), bytes);
}

Operand Variables::registerOf(const Variable& variable, unsigned word) {
  return variable.home == Home::Output ? environment_.output(variable.declaration->result, word)
                                       : variable.registers[word];
}

Words Variables::load(const Pointer& from, const Words& pixelOffset) {
  const Variable& variable = *from.variable;
  Words value;
  for (unsigned word = from.offset; word < from.offset + from.type->words; ++word) {
    if (variable.home == Home::Constant) {
      value.push_back(constants_.load(emit_, variable.start + word, from.steps));
    } else if (variable.home == Home::Local) {
      value.push_back(emit_.load(localAddress(from, word), isa::Type::U32));
    } else {
      value.push_back(pick(from, word, from.steps, pixelOffset));
    }
  }
  return value;
}

// Reads every word that the steps could lead to, and chooses.
Operand Variables::pick(const Pointer& from, unsigned word, std::span<const Step> steps,
                        const Words& pixelOffset) {
  if (!steps.empty()) {
    Operand found = pick(from, word, steps.subspan(1), pixelOffset);
    for (unsigned index = 1; index < steps[0].count; ++index) {
      const Operand other =
          pick(from, word + index * steps[0].stride, steps.subspan(1), pixelOffset);
      found = emit_.choose(emit_.compare(isa::Compare::Eq, steps[0].index, index), other, found);
    }
    return found;
  }
  const Variable& variable = *from.variable;
  if (variable.home != Home::Input) return emit_.variable(registerOf(variable, word)).low;
  const Instruction& declaration = *variable.declaration;
  InputWord input{declaration.result, word, from.vertex, pixelOffset};
  if (module_.isPerVertex(declaration)) {
    const unsigned vertexWords = module_.type(declaration.type).element->element->words;
    if (input.vertex.isNone()) input.vertex = ir::immediate(word / vertexWords);
    input.word = word % vertexWords;
  }
  return environment_.readInput(input);
}

void Variables::store(const Pointer& to, const Words& value, unsigned line) {
  const Variable& variable = *to.variable;
  if (variable.home == Home::Constant) return;  // a table, which holds this already
  storedWords_ += value.size();
  for (unsigned index = 0; index < value.size(); ++index) {
    if (variable.home == Home::Local) {
      emit_.store(localAddress(to, to.offset + index), value[index], isa::Type::U32);
    } else {
      replace(variable, to.offset + index, to.steps, ir::immediate(1), value[index], line);
    }
  }
}

void Variables::replace(const Variable& variable, unsigned word, std::span<const Step> steps,
                        const Operand& condition, const Operand& value, unsigned line) {
  if (steps.empty()) {
    if (variable.home == Home::Output) {
      environment_.noteAssignment(variable.declaration->result, word, line);
    }
    const Operand target = registerOf(variable, word);
    emit_.copy(target, condition.isImmediate() ? value : emit_.choose(condition, value, target));
    return;
  }
  for (unsigned index = 0; index < steps[0].count; ++index) {
    const Operand matches = emit_.compare(isa::Compare::Eq, steps[0].index, index);
    replace(variable, word + index * steps[0].stride, steps.subspan(1),
            emit_.combine(isa::Logic::And, condition, matches), value, line);
  }
}

}  // namespace warploom::toolchain::spirv
