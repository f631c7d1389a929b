#include "toolchain/glsl/source_text.hpp"

#include <algorithm>
#include <cctype>

#include "toolchain/spirv/module.hpp"

namespace warploom::toolchain::glsl {
namespace {

bool isInWord(char character) {
  return std::isalnum(static_cast<unsigned char>(character)) != 0 || character == '_';
}

// Of the comment, word or other character that the text starts with.
std::size_t lengthOfToken(std::string_view text) {
  if (text.starts_with("//")) return std::min(text.find('\n'), text.size());
  if (text.starts_with("/*")) return std::min(text.find("*/", 2), text.size() - 2) + 2;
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

}  // namespace warploom::toolchain::glsl
