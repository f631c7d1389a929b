#include "tlm/config/load.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/trim.hpp>
#include <filesystem>
#include <sstream>

#include "io/input_file.hpp"
#include "io/toml.hpp"
#include "tlm/config/presets.hpp"
#include "tlm/config/setting.hpp"

namespace warploom {
namespace {

namespace fs = std::filesystem;

constexpr std::int64_t kFormat = 1;
constexpr unsigned kMostBases = 16;

using Added = std::shared_ptr<const Policies>;

Config fromSource(std::string_view gpu, const fs::path& folder, const Added& policies,
                  unsigned depth);

// Runs `step`, and puts the place in front of its complaint.
template <class Step>
void at(std::string_view place, Step step) {
  try {
    step();
  } catch (const ConfigError& error) {
    throw ConfigError(fmt::format("{}: {}", place, error.what()));
  }
}

std::string placeOf(const toml::source_region& region, std::string_view origin) {
  return fmt::format("{}:{}", origin, region.begin.line);
}

Value toValue(const Key& key, const toml::node& node) {
  if (const auto* text = node.as_string()) return text->get();
  if (const auto* flag = node.as_boolean()) return flag->get();
  if (const auto* whole = node.as_integer()) return static_cast<double>(whole->get());
  if (const auto* real = node.as_floating_point()) return real->get();
  throw ConfigError(fmt::format("{} takes one number, flag or text", key.name));
}

void assignTable(std::span<const Key> keys, const toml::table& table, const std::string& prefix,
                 std::string_view origin) {
  for (const auto& entry : table) {
    const std::string name = prefix + std::string(entry.first.str());
    const toml::node& node = entry.second;
    if (const toml::table* section = node.as_table()) {
      assignTable(keys, *section, name + ".", origin);
    } else if (name != "format" && name != "base") {
      at(placeOf(node.source(), origin), [&] {
        if (name.ends_with(".base") || name.ends_with(".format")) {
          throw ConfigError("base and format belong above the first [section]");
        }
        const Key& key = findKey(keys, name);
        assign(key, toValue(key, node));
      });
    }
  }
}

toml::table parseToml(std::string_view text, std::string_view origin) try {
  return io::parseToml(text, origin);
} catch (const io::Error& error) {
  throw ConfigError(error.what());
}

bool setsEveryKey(const toml::table& table, Config& config) {
  return std::ranges::all_of(keysOf(config),
                             [&](const Key& key) { return table.at_path(key.name).is_value(); });
}

// Without a base, a file starts from the default preset, so it stays whole as keys are added.
Config fromText(std::string_view text, std::string_view origin, const Added& policies,
                unsigned depth) {
  const toml::table table = parseToml(text, origin);
  if (const toml::node* format = table.get("format");
      format != nullptr && format->value<std::int64_t>() != kFormat) {
    throw ConfigError(fmt::format("{}: this version of Warploom reads format = {}",
                                  placeOf(format->source(), origin), kFormat));
  }
  Config config;
  if (const toml::node* base = table.get("base")) {
    at(placeOf(base->source(), origin), [&] {
      if (!base->is_string()) throw ConfigError("base must name a preset or a file, in quotes");
      if (depth < kMostBases) return;
      throw ConfigError(fmt::format(
          "the chain of bases is longer than {}; does this one lead back here?", kMostBases));
    });
    config =
        fromSource(base->as_string()->get(), fs::path(origin).parent_path(), policies, depth + 1);
  } else if (const Preset& first = presets().front();
             text.data() != first.toml.data() && !setsEveryKey(table, config)) {
    config = fromText(first.toml, first.name, policies, depth);
  }
  config.policies = policies;
  assignTable(keysOf(config), table, "", origin);
  return config;
}

std::string readVariant(const fs::path& path) try {
  return io::readText(path, io::kMiB);
} catch (const io::Error& error) {
  if (std::error_code absent; fs::exists(path, absent)) throw ConfigError(error.what());
  std::vector<std::string_view> names;
  for (const Preset& preset : presets()) names.push_back(preset.name);
  throw ConfigError(fmt::format("'{}' is not a preset ({}) nor a variant file: {}", path.string(),
                                fmt::join(names, ", "), error.what()));
}

Config fromSource(std::string_view gpu, const fs::path& folder, const Added& policies,
                  unsigned depth) {
  if (const Preset* preset = findPreset(gpu))
    return fromText(preset->toml, preset->name, policies, depth);
  const fs::path path = folder / gpu;
  return fromText(readVariant(path), path.string(), policies, depth);
}

void applySetting(std::span<const Key> keys, const std::string& setting) {
  const std::size_t equals = setting.find('=');
  if (equals == std::string::npos) {
    throw ConfigError(fmt::format("'{}' is not of the form KEY=VALUE", setting));
  }
  const Key& key = findKey(keys, boost::trim_copy(setting.substr(0, equals)));
  assign(key, parseValue(key, boost::trim_copy(setting.substr(equals + 1))));
}

std::string toTomlValue(const Value& value) {
  if (const auto* text = std::get_if<std::string>(&value)) {
    std::ostringstream quoted;
    quoted << toml::toml_formatter(toml::value(*text), toml::format_flags::allow_unicode_strings);
    return quoted.str();
  }
  return std::visit([](const auto& plain) { return fmt::to_string(plain); }, value);
}

}  // namespace

Config loadConfig(std::string_view gpu, std::span<const std::string> settings,
                  const Added& policies) {
  Config config = fromSource(gpu, {}, policies, 0);
  const std::vector<Key> keys = keysOf(config);
  for (const std::string& setting : settings) applySetting(keys, setting);
  validate(config);
  return config;
}

Config parseConfig(std::string_view toml, std::string_view origin, const Added& policies) {
  Config config = fromText(toml, origin, policies, 0);
  at(origin, [&] { validate(config); });
  return config;
}

std::string toToml(const Config& config) {
  Config copy = config;
  std::string text = fmt::format("format = {}\n", kFormat);
  std::string section;
  for (const Key& key : keysOf(copy)) {
    const std::size_t dot = key.name.find('.');
    if (section != key.name.substr(0, dot)) {
      section = key.name.substr(0, dot);
      text += fmt::format("\n[{}]\n", section);
    }
    text += fmt::format("{} = {}\n", key.name.substr(dot + 1), toTomlValue(valueOf(key)));
  }
  return text;
}

}  // namespace warploom
