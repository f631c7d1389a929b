#include "platform/sweep/study.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/trim.hpp>
#include <charconv>
#include <map>
#include <sstream>

#include "io/input_file.hpp"
#include "tlm/config/setting.hpp"

namespace warploom::sweep {
namespace {

constexpr double kLongestSeconds = 365 * 24 * 3600.0;

void requireKey(const std::string& name) {
  if (isSceneKey(name)) return;
  if (name.starts_with("frame.")) {
    throw std::runtime_error(
        fmt::format("unknown key '{}'; a frame has {} and {}", name, kSizeKey, kSamplesKey));
  }
  static Config config;
  static const std::vector<Key> keys = keysOf(config);
  findKey(keys, name);
}

}  // namespace

bool isSceneKey(std::string_view key) {
  return key.starts_with(kParameterPrefix) || key == kSizeKey || key == kSamplesKey;
}

Axis parseVariation(const std::string& text) {
  const std::size_t equals = text.find('=');
  if (equals == std::string::npos) {
    throw std::runtime_error(fmt::format("'{}' is not of the form KEY=A,B,C", text));
  }
  std::vector<std::string> values;
  std::istringstream list(text.substr(equals + 1) + ',');
  for (std::string value; std::getline(list, value, ',');) {
    values.push_back(boost::trim_copy(value));
  }
  return keyAxis(boost::trim_copy(text.substr(0, equals)), values);
}

Axis keyAxis(const std::string& key, const std::vector<std::string>& values) {
  if (key == "gpu")
    throw std::runtime_error("'gpu' is no key; list the chips as in --gpu g80,gt200");
  requireKey(key);
  if (values.empty()) throw std::runtime_error(key + " has no values");
  Axis axis{key, {}};
  for (const std::string& value : values) {
    if (value.empty()) throw std::runtime_error(key + " has an empty value");
    if (std::ranges::count(values, value) > 1) {
      throw std::runtime_error(fmt::format("{} has the value {} twice", key, value));
    }
    axis.values.push_back({value, {fmt::format("{}={}", key, value)}});
  }
  return axis;
}

double parseSeconds(const std::string& text) {
  static const std::map<std::string, double> units{{"", 1}, {"s", 1}, {"m", 60}, {"h", 3600}};
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (const auto unit = units.find(end); error == std::errc() && unit != units.end()) {
    const double seconds = number * unit->second;
    if (seconds > 0 && seconds <= kLongestSeconds) return seconds;
  }
  throw std::runtime_error(fmt::format("'{}' is not a time such as 90, 90s, 1.5m or 2h", text));
}

std::string keyOf(const std::string& setting) {
  const std::size_t equals = setting.find('=');
  if (equals == std::string::npos) {
    throw std::runtime_error(fmt::format("'{}' is not of the form KEY=VALUE", setting));
  }
  std::string key = boost::trim_copy(setting.substr(0, equals));
  requireKey(key);
  return key;
}

std::string defaultName(const Program& program) {
  const bool isSource = program.isScene || io::extensionOf(program.file) == ".cu";
  std::string name = isSource ? program.file.stem() : program.file.filename();
  for (const auto* words : {&program.flags, &program.arguments}) {
    for (const std::string& word : *words) name += ' ' + word;
  }
  return name;
}

}  // namespace warploom::sweep
