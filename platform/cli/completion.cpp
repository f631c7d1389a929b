#include <CLI/CLI.hpp>
#include <algorithm>
#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>

#include "platform/cli/help.hpp"
#include "tlm/config/keys.hpp"
#include "tlm/config/load.hpp"

namespace warploom::cli {
namespace {

using Words = std::vector<std::string>;

Words split(const std::string& text, const char* separators) {
  Words words;
  return boost::split(words, text, boost::is_any_of(separators), boost::token_compress_on);
}

Words presetNames() {
  Words names;
  for (const Preset& preset : presets()) names.emplace_back(preset.name);
  return names;
}

// The keys, or the values of the one that has been typed.
Words settingsFor(const std::string& typed) {
  Config config;
  Words settings;
  for (const Key& key : keysOf(config)) {
    const std::string start = key.name + '=';
    if (!typed.starts_with(start)) {
      settings.push_back(start);
    } else if (std::holds_alternative<bool*>(key.field)) {
      return {start + "true", start + "false"};
    } else {
      for (const std::string_view choice : key.choices)
        settings.push_back(start + std::string(choice));
    }
  }
  return settings;
}

Words optionsOf(const CLI::App& command) {
  Words names;
  for (const CLI::Option* option : command.get_options()) {
    if (!option->get_positional()) names.push_back(option->get_name());
  }
  return names;
}

Completions matching(const Words& candidates, const std::string& typed, bool takesFiles = false) {
  Completions completions{"", takesFiles};
  for (const std::string& word : candidates) {
    if (word.starts_with(typed)) completions.words += word + '\n';
  }
  return completions;
}

// In help, a word in capitals stands for a kind of value, and one in lower case for itself.
Completions valuesOf(const CLI::Option& option, const std::string& typed) {
  const std::string kind = option.get_type_name();
  if (kind.starts_with("NAME|FILE")) return matching(presetNames(), typed, true);
  if (kind.starts_with("KEY=")) return matching(settingsFor(typed), typed);
  Words choices = split(kind, "|");
  std::erase_if(choices, [](const std::string& word) {
    return !std::ranges::all_of(word, boost::is_from_range('a', 'z'));
  });
  return matching(choices, typed, kind == "FILE" || kind == "DIR" || kind == "PATH");
}

}  // namespace

Completions completionsOf(const CLI::App& app, const std::string& line) {
  const Words words = split(line, " \t");
  const std::string& typed = words.back();
  const auto commands = app.get_subcommands(isListed);
  if (words.size() <= 2) {
    Words names = typed.starts_with('-') ? optionsOf(app) : Words();
    for (const CLI::App* command : commands) names.push_back(command->get_name());
    return matching(names, typed);
  }
  const auto found = std::ranges::find(commands, words[1], &CLI::App::get_name);
  if (found == commands.end()) return {};

  for (std::size_t i = 2; i + 1 < words.size(); ++i) {
    if (words[1] == "run" && !words[i].starts_with('-')) return {"", true};  // the program's own
    const CLI::Option* option = (*found)->get_option_no_throw(words[i]);
    if (option == nullptr || option->get_positional() || option->get_items_expected_min() == 0)
      continue;
    if (i + 2 == words.size()) return valuesOf(*option, typed);
    ++i;
  }
  if (typed.starts_with('-')) return matching(optionsOf(**found), typed);
  return matching(words[1] == "gpus" ? presetNames() : Words(), typed, true);
}

}  // namespace warploom::cli
