// The key reference, as Markdown that also reads well on a terminal.
#include "tlm/config/keys.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <span>

#include "platform/cli/commands.hpp"

namespace warploom::cli {
namespace {

using Row = std::array<std::string, 3>;

std::string_view sectionOf(const Key& key) {
  return std::string_view(key.name).substr(0, key.name.find('.'));
}

std::string valuesOf(const Key& key) {
  if (std::holds_alternative<bool*>(key.field)) return "true, false";
  if (std::holds_alternative<std::string*>(key.field)) {
    return key.choices.empty() ? "text" : fmt::to_string(fmt::join(key.choices, ", "));
  }
  return fmt::format("{} to {}{}{}{}", key.minimum, key.maximum, key.unit.empty() ? "" : " ",
                     key.unit, key.powerOfTwo ? ", a power of two" : "");
}

std::string tableOf(std::span<const Key> keys) {
  std::vector<Row> rows{{"Key", "Values", "Meaning"}, {"---", "---", "---"}};
  for (const Key& key : keys) {
    rows.push_back({'`' + key.name + '`', valuesOf(key), std::string(key.meaning)});
  }
  std::size_t nameWidth = 0;
  std::size_t valuesWidth = 0;
  for (const auto& [name, values, meaning] : rows) {
    nameWidth = std::max(nameWidth, name.size());
    valuesWidth = std::max(valuesWidth, values.size());
  }
  std::string text;
  for (const auto& [name, values, meaning] : rows) {
    text += fmt::format("| {:{}} | {:{}} | {} |\n", name, nameWidth, values, valuesWidth, meaning);
  }
  return text;
}

}  // namespace

std::string keyReference() {
  Config config;
  const std::vector<Key> keys = keysOf(config);
  std::string text;
  for (auto first = keys.begin(); first != keys.end();) {
    const std::string_view section = sectionOf(*first);
    const auto last =
        std::find_if(first, keys.end(), [&](const Key& key) { return sectionOf(key) != section; });
    text +=
        fmt::format("{}### {}\n\n{}", text.empty() ? "" : "\n", section, tableOf({first, last}));
    first = last;
  }
  return text;
}

}  // namespace warploom::cli
