#include <algorithm>
#include <bit>
#include <span>
#include <utility>

#include "firmware/include/warploom/texture.h"
#include "toolchain/ptx/error.hpp"
#include "toolchain/ptx/parser.hpp"

namespace warploom::toolchain::ptx {
namespace {

constexpr std::uint64_t kLargestVariable = std::uint64_t{1} << 40;
constexpr std::uint64_t kLargestAlignment = 1U << 16;
constexpr std::size_t kMostDimensions = 16;

// Outermost first, a vector's lanes last. The first is 0 where the brackets are empty.
using Dimensions = std::vector<std::uint64_t>;

unsigned parseAlignment(Lexer& lexer) {
  const unsigned line = lexer.line();
  const std::uint64_t alignment = parseCount(lexer);
  if (!std::has_single_bit(alignment) || alignment > kLargestAlignment) {
    fail(line, {"alignment must be a power of two, at most ", std::to_string(kLargestAlignment)});
  }
  return static_cast<unsigned>(alignment);
}

// What a pointer parameter says of its target is only a hint.
void skipPointerAttributes(Lexer& lexer) {
  if (atDeclaration(lexer)) lexer.take();
  if (lexer.accept(".align")) parseAlignment(lexer);
}

// Everything before the name.
Declaration parseAttributes(Lexer& lexer) {
  if (!atDeclaration(lexer)) lexer.failExpecting("a state space");
  Declaration variable;
  variable.space = *spaceNamed(lexer.take().text.substr(1));
  std::optional<Type> type;
  while (lexer.at(TokenKind::Directive)) {
    if (lexer.accept(".align")) {
      variable.alignment = parseAlignment(lexer);
    } else if (lexer.at(".v2") || lexer.at(".v4")) {
      variable.lanes = lexer.take().text.back() - '0';
    } else if (lexer.accept(".ptr")) {
      skipPointerAttributes(lexer);
    } else if (lexer.accept(".attribute")) {
      lexer.skipPast(")");
    } else {
      if (type) lexer.failExpecting("a name");
      type = typeNamed(lexer.peek().text.substr(1));
      if (!type) lexer.failExpecting("a type");
      lexer.take();
    }
  }
  if (!type) lexer.failExpecting("a type");
  if (type->isPredicate() && (variable.space != Space::Register || variable.lanes > 1)) {
    fail(lexer.line(), {"a predicate must be a scalar register"});
  }
  variable.type = *type;
  variable.alignment = std::max(variable.alignment, type->bytes() * variable.lanes);
  return variable;
}

std::uint64_t scalarsIn(std::span<const std::uint64_t> dimensions, const Declaration& variable) {
  std::uint64_t scalars = 1;
  for (const std::uint64_t extent : dimensions) {
    if (extent != 0 && scalars > kLargestVariable / variable.type.bytes() / extent) {
      fail(variable.line, {"'", variable.name, "' is too large: the limit is 1 TiB"});
    }
    scalars *= extent;
  }
  return scalars;
}

Dimensions parseDimensions(Lexer& lexer, const Declaration& variable) {
  Dimensions dimensions;
  while (lexer.accept("[")) {
    if (variable.space == Space::Register) fail(variable.line, {"a register cannot be an array"});
    if (dimensions.size() == kMostDimensions) {
      fail(variable.line, {"too many dimensions: the limit is ", std::to_string(kMostDimensions)});
    }
    dimensions.push_back(dimensions.empty() && lexer.at("]") ? 0 : parseInteger(lexer));
    lexer.expect("]");
  }
  if (variable.lanes > 1) dimensions.push_back(variable.lanes);
  return dimensions;
}

void parseSymbolAddress(Lexer& lexer, InitialValue& value) {
  value.symbol = lexer.expect(TokenKind::Word, "a variable's name");
  if (value.symbol == "generic" && lexer.accept("(")) {
    value.generic = true;
    value.symbol = lexer.expect(TokenKind::Word, "a variable's name");
    lexer.expect(")");
  }
  value.literal.bits = lexer.at("+") || lexer.at("-") ? parseInteger(lexer) : 0;
}

InitialValue parseInitialValue(Lexer& lexer, std::uint64_t index) {
  InitialValue value{.index = index};
  if (lexer.at(TokenKind::Word)) {
    parseSymbolAddress(lexer, value);
    return value;
  }
  value.literal = parseLiteral(lexer);
  if (!lexer.accept("(")) return value;

  const std::uint64_t mask = value.literal.bits;
  const unsigned byte = std::countr_zero(mask) / 8 % 8;
  if (mask != std::uint64_t{0xFF} << (8 * byte))
    fail(lexer.line(), {"a mask must select one byte"});
  value.addressByte = byte;
  parseSymbolAddress(lexer, value);
  lexer.expect(")");
  return value;
}

// Returns how many items the outermost braces held.
std::uint64_t parseInitialiser(Lexer& lexer, Declaration& variable,
                               std::span<const std::uint64_t> dimensions, std::uint64_t first) {
  if (dimensions.empty()) {
    variable.initial.push_back(parseInitialValue(lexer, first));
    return 1;
  }
  lexer.expect("{");
  const std::uint64_t stride = scalarsIn(dimensions.subspan(1), variable);
  std::uint64_t items = 0;
  while (!lexer.accept("}")) {
    if (items > 0) lexer.expect(",");
    if (stride == 0 || (items > 0 && items == dimensions[0])) {
      fail(lexer.line(), {"too many initial values for '", variable.name, "'"});
    }
    parseInitialiser(lexer, variable, dimensions.subspan(1), first + items++ * stride);
  }
  return items;
}

const Declaration* parseDeclarator(Lexer& lexer, Module& module, Declaration variable) {
  variable.line = lexer.line();
  variable.name = lexer.expect(TokenKind::Word, "a name");
  if (variable.space == Space::Register && lexer.accept("<")) {
    variable.count = parseCount(lexer);
    lexer.expect(">");
  }
  Dimensions dimensions = parseDimensions(lexer, variable);
  if (lexer.accept("=")) {
    if (variable.space != Space::Global && variable.space != Space::Constant) {
      fail(variable.line, {"only .global and .const variables take initial values"});
    }
    if (variable.type.kind == Kind::Opaque && dimensions.empty() && lexer.at("{")) {
      lexer.skipPast("}");  // a texture's or sampler's settings
    } else {
      const std::uint64_t items = parseInitialiser(lexer, variable, dimensions, 0);
      if (!dimensions.empty() && dimensions[0] == 0) dimensions[0] = items;
    }
  }
  variable.bytes = scalarsIn(dimensions, variable) * variable.type.bytes();
  // A reference to a texture is its descriptor, which the runtime fills in.
  if (variable.type == Type{Kind::Opaque, 64} && variable.space == Space::Global) {
    variable.bytes = variable.bytes / variable.type.bytes() * sizeof(WlTexture);
    variable.alignment = WL_TEXTURE_ALIGNMENT;
  }
  return &module.declarations.emplace_back(std::move(variable));
}

}  // namespace

bool atDeclaration(const Lexer& lexer) {
  return lexer.at(TokenKind::Directive) && spaceNamed(lexer.peek().text.substr(1));
}

std::vector<const Declaration*> parseDeclarations(Lexer& lexer, Module& module, bool isExtern) {
  Declaration common = parseAttributes(lexer);
  common.isExtern = isExtern;
  std::vector<const Declaration*> variables;
  do {
    variables.push_back(parseDeclarator(lexer, module, common));
  } while (lexer.accept(","));
  lexer.expect(";");
  return variables;
}

const Declaration* parseParameter(Lexer& lexer, Module& module) {
  if (!lexer.at(".param") && !lexer.at(".reg")) lexer.failExpecting("a parameter");
  const Declaration* parameter = parseDeclarator(lexer, module, parseAttributes(lexer));
  if (parameter->count) fail(parameter->line, {"a parameter cannot be a range of registers"});
  return parameter;
}

}  // namespace warploom::toolchain::ptx
