#pragma once

#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "tlm/config/config.hpp"

namespace warploom {

// One setting, bound to its field in a Config.
struct Key {
  std::string name;
  std::variant<unsigned*, double*, bool*, std::string*> field;
  std::string_view meaning;
  std::string_view unit{};
  double minimum = 0;
  double maximum = 0;
  bool powerOfTwo = false;
  std::vector<std::string_view> choices{};  // empty: any text
};

// Every key, in the order of the manual.
std::vector<Key> keysOf(Config& config);

}  // namespace warploom
