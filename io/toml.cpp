#include "io/toml.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "io/error.hpp"

namespace warploom::io {
namespace {

constexpr unsigned kMostKeyParts = 16;

// Of the comment, string or other character that the text starts with.
std::size_t lengthOfPiece(std::string_view text) {
  const char first = text.front();
  if (first == '#') return std::min(text.find('\n'), text.size());
  if (first != '"' && first != '\'') return 1;
  const std::string_view quote = text.substr(0, text.starts_with(std::string(3, first)) ? 3 : 1);
  std::size_t at = quote.size();
  while (at < text.size() && !text.substr(at).starts_with(quote))
    at += first == '"' && text[at] == '\\' ? 2 : 1;
  // A long string may end with quotes of its own.
  return std::min(text.find_first_not_of(first, at), text.size());
}

// toml++ limits how deep values nest, but keys can exhaust its stack.
void refuseDeepKeys(std::string_view text, std::string_view origin) {
  unsigned parts = 1;
  for (std::size_t at = 0; at < text.size(); at += lengthOfPiece(text.substr(at))) {
    if (text[at] == '\n' || text[at] == '=' || text[at] == ',') parts = 1;
    if (text[at] == '.') ++parts;
    if (parts <= kMostKeyParts) continue;
    throw Error(fmt::format("{}:{}: a key has at most {} parts", origin,
                            1 + std::ranges::count(text.substr(0, at), '\n'), kMostKeyParts));
  }
}

}  // namespace

toml::table parseToml(std::string_view text, std::string_view origin) {
  refuseDeepKeys(text, origin);
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    throw Error(fmt::format("{}:{}: {}", origin, error.source().begin.line, error.description()));
  }
}

}  // namespace warploom::io
