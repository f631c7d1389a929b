#include "toolchain/glsl/source_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <map>
#include <vector>

#include "toolchain/spirv/module.hpp"

namespace warploom::toolchain::glsl {
namespace {

bool isInWord(char character) {
  return std::isalnum(static_cast<unsigned char>(character)) != 0 || character == '_';
}

// Of the comment, number, word or other character that the text starts with.
std::size_t lengthOfToken(std::string_view text) {
  if (text.starts_with("//")) return std::min(text.find('\n'), text.size());
  if (text.starts_with("/*")) return std::min(text.find("*/", 2), text.size() - 2) + 2;
  double number = 0;
  if (std::isdigit(static_cast<unsigned char>(text.front())) != 0)
    return std::from_chars(text.begin(), text.end(), number).ptr - text.begin();
  return std::max<std::size_t>(1, std::ranges::find_if_not(text, isInWord) - text.begin());
}

unsigned lineOf(std::string_view text, std::string_view word) {
  for (unsigned line = 1; !text.empty();) {
    const std::string_view token = text.substr(0, lengthOfToken(text));
    if (token == word) return line;
    line += std::ranges::count(token, '\n');
    text.remove_prefix(token.size());
  }
  return 1;
}

}  // namespace

void refuseAt(const ShaderSource& source, std::string_view word, std::string_view message) {
  spirv::refuse(source.name, lineOf(source.text, word), message);
}

void requireShortStatements(const ShaderSource& source, std::string_view expanded) {
  constexpr unsigned kMostOperators = 20'000;
  constexpr std::string_view kOperators = "+-*/%<>=&|^?[.";
  unsigned line = 1;
  unsigned operators = 0;
  bool followsOperand = false;  // or else it is a sign, as a table of constants has many
  for (std::string_view text = expanded; !text.empty();) {
    const char first = text.front();
    if (first == '\n') ++line;
    if (first == ';') operators = 0;
    if (followsOperand && kOperators.find(first) != kOperators.npos) ++operators;
    if (operators > kMostOperators) {
      spirv::refuse(source.name, line,
                    fmt::format("a statement has at most {} operators", kMostOperators));
    }
    if (first > ' ') followsOperand = isInWord(first) || first == ')' || first == ']';
    text.remove_prefix(lengthOfToken(text));
  }
}

void requireSmallStructures(const ShaderSource& source, std::string_view expanded) {
  constexpr unsigned kMostMembers = 65'536;
  struct Structure {
    std::string_view name{};
    bool hasBody = false;
    unsigned members = 0;
    unsigned ofType = 0;  // the members within the type of those now being declared
  };
  std::map<std::string_view, unsigned> membersOf;
  std::vector<Structure> open;
  for (std::string_view text = expanded; !text.empty();) {
    const std::string_view token = text.substr(0, lengthOfToken(text));
    text.remove_prefix(token.size());
    if (token == "struct") open.emplace_back();
    if (token == "struct" || open.empty()) continue;
    Structure& inner = open.back();
    if (!inner.hasBody) {
      inner.hasBody = token == "{";
      if (isInWord(token.front())) inner.name = token;
    } else if (token == "}") {
      const unsigned members = membersOf[inner.name] = inner.members;
      open.pop_back();
      if (!open.empty()) open.back().ofType = members;
    } else if (token == "," || token == ";") {
      inner.members += 1 + inner.ofType;
      if (token == ";") inner.ofType = 0;
      if (inner.members <= kMostMembers) continue;
      refuseAt(source, inner.name,
               fmt::format("a structure has at most {} members, with those of its structures",
                           kMostMembers));
    } else if (const auto known = membersOf.find(token); known != membersOf.end()) {
      inner.ofType = std::max(inner.ofType, known->second);
    }
  }
}

}  // namespace warploom::toolchain::glsl
