// Giving one key a value, with the checks that need no other key. Failures throw ConfigError.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <variant>

#include "tlm/config/keys.hpp"

namespace warploom {

using Value = std::variant<double, bool, std::string>;

// The message for an unknown name suggests the nearest.
const Key& findKey(std::span<const Key> keys, std::string_view name);

Value valueOf(const Key& key);
void assign(const Key& key, const Value& value);

// Reads a value as typed on a command line, where text needs no quotes.
Value parseValue(const Key& key, std::string_view text);

}  // namespace warploom
