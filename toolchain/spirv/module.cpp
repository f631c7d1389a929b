#define SPV_ENABLE_UTILITY_CODE
#include "toolchain/spirv/module.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "toolchain/kernel.hpp"

namespace warploom::toolchain::spirv {
namespace {

using Kind = Type::Kind;

constexpr std::size_t kHeaderWords = 5;
constexpr std::size_t kBoundOfIds = 3;
// Much recurses over a type.
constexpr unsigned kDeepestType = 64;

std::vector<Instruction> split(std::span<const std::uint32_t> words) {
  std::vector<Instruction> instructions;
  unsigned line = 1;
  while (!words.empty()) {
    const unsigned length = words[0] >> SpvWordCountShift;
    const auto op = static_cast<SpvOp>(words[0] & SpvOpCodeMask);
    if (op == SpvOpLine) {
      line = std::max(1U, words[2]);
    } else {
      bool hasResult = false;
      bool hasType = false;
      SpvHasResultAndType(op, &hasResult, &hasType);
      auto next = words.begin() + 1;
      const Id type = hasType ? *next++ : 0;
      const Id result = hasResult ? *next++ : 0;
      instructions.push_back({op, type, result, {next, words.begin() + length}, line});
    }
    words = words.subspan(length);
  }
  return instructions;
}

std::string textOf(std::span<const std::uint32_t> words) {
  return reinterpret_cast<const char*>(words.data());
}

unsigned bounded(std::uint64_t words) {
  return static_cast<unsigned>(std::min<std::uint64_t>(words, Type::kTooManyWords));
}

Kind samplerKind(std::uint32_t dimension) {
  if (dimension == SpvDimCube) return Kind::SamplerCube;
  return dimension == SpvDim3D ? Kind::Sampler3d : Kind::Sampler2d;
}

template <class Map>
std::optional<unsigned> lookUp(const Map& map, const typename Map::key_type& key) {
  const auto found = map.find(key);
  return found != map.end() ? std::optional(found->second) : std::nullopt;
}

}  // namespace

unsigned Type::offsetOf(unsigned index) const {
  if (kind != Kind::Struct) return index * element->words;
  unsigned offset = 0;
  for (const Type* member : std::span(members).first(index)) offset += member->words;
  return offset;
}

void refuse(std::string_view shader, unsigned line, std::string_view message) {
  throw CompileError(fmt::format("{}:{}: {}", shader, line, message));
}

Module::Module(std::string name, std::span<const std::uint32_t> words)
    : name_(std::move(name)),
      instructions_(split(words.subspan(kHeaderWords))),
      places_(words[kBoundOfIds]) {
  for (std::size_t place = 0; place < instructions_.size(); ++place) {
    places_[instructions_[place].result] = place;
    note(instructions_[place]);
  }
}

void Module::note(const Instruction& instruction) {
  const std::span<const std::uint32_t> operands = instruction.operands;
  const SpvOp op = instruction.op;
  if (op == SpvOpEntryPoint) {
    isGeometryShader_ = operands[0] == SpvExecutionModelGeometry;
    entryPoint_ = operands[1];
  } else if (op == SpvOpExecutionMode) {
    modes_[operands[1]] = operands.size() > 2 ? operands[2] : 0;
  } else if (op == SpvOpName) {
    names_[{operands[0], kWhole}] = textOf(operands.subspan(1));
  } else if (op == SpvOpMemberName) {
    names_[{operands[0], operands[1]}] = textOf(operands.subspan(2));
  } else if (op == SpvOpDecorate) {
    decorate(operands[0], kWhole, operands.subspan(1));
  } else if (op == SpvOpMemberDecorate) {
    decorate(operands[0], operands[1], operands.subspan(2));
  } else if (op == SpvOpVariable) {
    if (operands[0] != SpvStorageClassFunction) globals_.push_back(&instruction);
  } else if (op == SpvOpUndef || (op >= SpvOpConstantTrue && op <= SpvOpConstantNull)) {
    constants_[instruction.result] = makeConstant(instruction);
  } else if (instruction.result != 0 && instruction.type == 0 && op != SpvOpLabel) {
    const Type& made = types_[instruction.result] = makeType(instruction);
    if (made.depth > kDeepestType) {
      refuse(instruction.line,
             fmt::format("arrays and structures are nested more than {} deep", kDeepestType));
    }
  }
}

void Module::decorate(Id id, unsigned member, std::span<const std::uint32_t> arguments) {
  decorations_[{id, member, arguments[0]}] = arguments.size() > 1 ? arguments[1] : 0;
  hasInvariantOutput_ |= arguments[0] == SpvDecorationInvariant;
}

Type Module::makeType(const Instruction& instruction) const {
  const std::vector<std::uint32_t>& operands = instruction.operands;
  const Id id = instruction.result;
  const auto repeated = [&](Kind kind, unsigned count) {
    const Type& element = type(operands[0]);
    Type whole{id, kind, bounded(std::uint64_t{count} * element.words), count, &element};
    if (kind == Kind::Array) whole.depth = element.depth + 1;
    return whole;
  };
  switch (instruction.op) {
    case SpvOpTypeBool: return {id, Kind::Bool, 1};
    case SpvOpTypeInt: return {id, operands[1] != 0 ? Kind::Int : Kind::Uint, 1};
    case SpvOpTypeFloat: return {id, operands[0] == 16 ? Kind::Half : Kind::Float, 1};
    case SpvOpTypeImage: return {id, samplerKind(operands[1]), 2};
    case SpvOpTypeSampledImage: return {id, type(operands[0]).kind, 2};
    case SpvOpTypeVector: return repeated(Kind::Vector, operands[1]);
    case SpvOpTypeMatrix: return repeated(Kind::Matrix, operands[1]);
    case SpvOpTypeArray: return repeated(Kind::Array, constants_.at(operands[1])[0]);
    case SpvOpTypePointer: return {id, Kind::Pointer, 0, 0, &type(operands[1])};
    case SpvOpTypeStruct: {
      Type structure{id, Kind::Struct, 0, static_cast<unsigned>(operands.size())};
      for (const Id member : operands) {
        structure.members.push_back(&type(member));
        structure.words = bounded(structure.words + type(member).words);
        structure.depth = std::max(structure.depth, type(member).depth + 1);
      }
      return structure;
    }
    default: return {id};
  }
}

std::vector<std::uint32_t> Module::makeConstant(const Instruction& instruction) const {
  std::vector<std::uint32_t> words;
  if (instruction.op == SpvOpConstantTrue) words = {1};
  if (instruction.op == SpvOpConstant) words = instruction.operands;
  if (instruction.op == SpvOpConstantComposite) {
    for (const Id part : instruction.operands) {
      words.insert(words.end(), constants_.at(part).begin(), constants_.at(part).end());
    }
  }
  words.resize(type(instruction.type).words);
  return words;
}

std::span<const Instruction> Module::function(Id id) const {
  const std::span<const Instruction> rest = instructions().subspan(places_[id]);
  return {rest.begin(), std::ranges::find(rest, SpvOpFunctionEnd, &Instruction::op)};
}

const std::vector<std::uint32_t>* Module::constant(Id id) const {
  const auto found = constants_.find(id);
  return found != constants_.end() ? &found->second : nullptr;
}

std::string Module::nameOf(Id id, unsigned member) const {
  const auto found = names_.find({id, member});
  return found != names_.end() ? found->second : "";
}

std::optional<unsigned> Module::decoration(Id id, SpvDecoration which, unsigned member) const {
  return lookUp(decorations_, {id, member, which});
}

std::optional<unsigned> Module::mode(SpvExecutionMode which) const {
  return lookUp(modes_, which);
}

bool Module::isPerVertex(const Instruction& variable) const {
  return isGeometryShader_ && variable.operands[0] == SpvStorageClassInput &&
         type(variable.type).element->kind == Kind::Array;
}

}  // namespace warploom::toolchain::spirv
