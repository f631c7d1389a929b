#pragma once

#include <charconv>
#include <concepts>
#include <optional>
#include <string_view>

namespace warploom::io {

// In decimal, whatever the locale. A spreadsheet's 1350.0 counts too; its 1.000 might be a
// thousand, and does not.
template <std::unsigned_integral Number>
std::optional<Number> wholeNumberIn(std::string_view text) {
  if (text.ends_with(".0")) text.remove_suffix(2);
  Number number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

}  // namespace warploom::io
