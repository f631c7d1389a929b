#include "tlm/config/setting.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <boost/algorithm/string/predicate.hpp>
#include <charconv>
#include <cmath>
#include <numeric>
#include <type_traits>

namespace warploom {
namespace {

// Finding the nearest key takes a time that grows with the name.
constexpr std::size_t kLongestName = 100;

bool isSameWord(std::string_view a, std::string_view b) {
  return boost::iequals(a, b, std::locale::classic());
}

std::size_t editDistance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t replace = diagonal + (letter == to[i - 1] ? 0 : 1);
      diagonal = row[i];
      row[i] = std::min({replace, row[i] + 1, row[i - 1] + 1});
    }
  }
  return row.back();
}

std::string_view withoutSection(std::string_view name) {
  return name.substr(name.rfind('.') + 1);
}

// A right name in the wrong section, or in none, is nearly as close as a typing slip.
std::size_t distance(std::string_view typed, std::string_view known) {
  return std::min(editDistance(typed, known),
                  2 * editDistance(withoutSection(typed), withoutSection(known)) + 2);
}

[[noreturn]] void refuse(const Key& key, const Value& value, std::string_view expected) {
  const auto* text = std::get_if<std::string>(&value);
  const std::string shown =
      text != nullptr ? fmt::format("'{}'", *text)
                      : std::visit([](const auto& v) { return fmt::to_string(v); }, value);
  throw ConfigError(fmt::format("{} must be {}, not {}", key.name, expected, shown));
}

template <class Wanted>
const Wanted& expect(const Key& key, const Value& value, std::string_view expected) {
  if (!std::holds_alternative<Wanted>(value)) refuse(key, value, expected);
  return std::get<Wanted>(value);
}

void store(const Key& key, const Value& value, bool& field) {
  field = expect<bool>(key, value, "true or false");
}

void store(const Key& key, const Value& value, std::string& field) {
  const std::string expected =
      key.choices.empty() ? "text" : fmt::format("one of {}", fmt::join(key.choices, ", "));
  const auto& text = expect<std::string>(key, value, expected);
  if (key.choices.empty() || std::ranges::count(key.choices, text) != 0) {
    field = text;
    return;
  }
  const auto choice = std::ranges::find_if(
      key.choices, [&](std::string_view each) { return isSameWord(each, text); });
  if (choice == key.choices.end()) refuse(key, value, expected);
  field = *choice;
}

void store(const Key& key, const Value& value, double& field) {
  const double number = expect<double>(key, value, "a number");
  if (std::isnan(number) || number < key.minimum || number > key.maximum) {
    refuse(key, value,
           fmt::format("from {} to {}{}{}", key.minimum, key.maximum, key.unit.empty() ? "" : " ",
                       key.unit));
  }
  field = number;
}

void store(const Key& key, const Value& value, unsigned& field) {
  double number = 0;
  store(key, value, number);
  if (number != std::floor(number)) refuse(key, value, "a whole number");
  const auto whole = static_cast<unsigned>(number);
  if (key.powerOfTwo && !std::has_single_bit(whole)) refuse(key, value, "a power of two");
  field = whole;
}

}  // namespace

const Key& findKey(std::span<const Key> keys, std::string_view name) {
  const auto found = std::ranges::find(keys, name, &Key::name);
  if (found != keys.end()) return *found;
  if (name.size() > kLongestName) {
    throw ConfigError(fmt::format("unknown key '{}...'; no key has more than {} characters",
                                  name.substr(0, kLongestName), kLongestName));
  }
  const auto nearest =
      std::ranges::min_element(keys, {}, [&](const Key& key) { return distance(name, key.name); });
  throw ConfigError(fmt::format("unknown key '{}'; did you mean '{}'?", name, nearest->name));
}

Value valueOf(const Key& key) {
  return std::visit(
      []<class Field>(const Field* field) -> Value {
        if constexpr (std::is_same_v<Field, unsigned>) {
          return static_cast<double>(*field);
        } else {
          return *field;
        }
      },
      key.field);
}

void assign(const Key& key, const Value& value) {
  std::visit([&](auto* field) { store(key, value, *field); }, key.field);
}

Value parseValue(const Key& key, std::string_view text) {
  if (std::holds_alternative<std::string*>(key.field)) {
    const bool quoted = text.size() >= 2 && text.front() == '"' && text.back() == '"';
    return std::string(quoted ? text.substr(1, text.size() - 2) : text);
  }
  if (isSameWord(text, "true") || isSameWord(text, "false")) return isSameWord(text, "true");
  double number = 0;
  std::string typed(text);
  const char* last = typed.data() + typed.size();
  const auto [end, error] = std::from_chars(typed.data(), last, number);
  if (error == std::errc() && end == last) return number;
  return typed;
}

}  // namespace warploom
