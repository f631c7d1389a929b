#include "platform/sweep/study_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/case_conv.hpp>
#include <functional>

#include "io/input_file.hpp"
#include "io/toml.hpp"
#include "platform/report/kernel_choice.hpp"
#include "platform/report/run_options.hpp"
#include "platform/sweep/scenes.hpp"
#include "tlm/config/presets.hpp"

namespace warploom::sweep {
namespace {

namespace fs = std::filesystem;

constexpr std::int64_t kFormat = 1;
constexpr std::uint64_t kLargestStudy = 16 * io::kMiB;

using Words = std::vector<std::string>;

struct Entry {
  std::string key;
  const toml::node* value;
};

// Sections and dots both make a key's name. The file's order is kept, which the parser's is not.
void flatten(const toml::table& table, const std::string& prefix, std::vector<Entry>& entries) {
  for (const auto& [name, node] : table) {
    const std::string key = prefix + std::string(name.str());
    if (node.is_table()) {
      flatten(*node.as_table(), key + '.', entries);
    } else {
      entries.push_back({key, &node});
    }
  }
  std::ranges::sort(entries, [](const Entry& a, const Entry& b) {
    return a.value->source().begin < b.value->source().begin;
  });
}

class Reader {
 public:
  explicit Reader(const fs::path& file) : file_(file), folder_(file.parent_path()) {}

  [[nodiscard]] Study read() const {
    const toml::table root = io::parseToml(io::readText(file_, kLargestStudy), file_.native());
    if (root["format"].value_exact<std::int64_t>() != kFormat) {
      refuse(root.contains("format") ? root.at("format") : root,
             fmt::format("this version of Warploom reads studies with format = {}", kFormat));
    }
    allow(root, {"format", "title", "gpu", "policies", "mode", "time_kernels", "max_cycles",
                 "timeout", "set", "vary", "vary_alone", "axis", "program"});
    Study study;
    study.title = text(root, "title", file_.stem());
    for (const std::string& gpu : words(root, "gpu")) {
      study.gpus.push_back(findPreset(gpu) != nullptr ? gpu : (folder_ / gpu).string());
    }
    for (const std::string& policy : words(root, "policies")) {
      study.policies.push_back(folder_ / policy);
    }
    readRunOptions(root, study);
    study.settings = settings(root);
    for (const toml::table* axis : tables(root, "axis")) study.axes.push_back(namedAxis(*axis));
    for (const auto& [field, isAlone] : {std::pair{"vary", false}, {"vary_alone", true}}) {
      for (const Entry& entry : entries(root, field)) {
        const Words values = words(*entry.value, entry.key);
        at(*entry.value, [&] { study.axes.push_back(keyAxis(entry.key, values)); });
        study.axes.back().isAlone = isAlone;
      }
    }
    for (const toml::table* each : tables(root, "program"))
      study.programs.push_back(program(*each));
    return study;
  }

 private:
  void readRunOptions(const toml::table& root, Study& study) const {
    const std::string mode = boost::to_lower_copy(text(root, "mode", "timed"));
    if (mode != "timed" && mode != "fast") refuse(root.at("mode"), "mode must be timed or fast");
    study.mode = mode == "fast" ? Mode::Fast : Mode::Timed;
    if (const toml::node* kernels = root.get("time_kernels")) {
      if (root.contains("mode")) refuse(*kernels, "time_kernels excludes mode");
      study.timedKernels = words(*kernels, "time_kernels");
      at(*kernels, [&] { const report::KernelChoice choice(study.timedKernels); });
    }
    if (const toml::node* cycles = root.get("max_cycles")) {
      const std::string value = word(*cycles, "max_cycles");
      at(*cycles, [&] { study.maxCycles = report::parseCycles(value); });
    }
    if (const toml::node* timeout = root.get("timeout")) {
      const std::string value = word(*timeout, "timeout");
      at(*timeout, [&] { study.timeoutSeconds = parseSeconds(value); });
    }
  }

  [[nodiscard]] Axis namedAxis(const toml::table& table) const {
    allow(table, {"name", "cumulative", "value"});
    const toml::node* cumulative = table.get("cumulative");
    if (cumulative != nullptr && !cumulative->is_boolean()) {
      refuse(*cumulative, "cumulative must be true or false");
    }
    Axis axis{required(table, "name"), {}, table["cumulative"].value_or(false)};
    Words inherited;
    for (const toml::table* each : tables(table, "value")) {
      allow(*each, {"name", "set"});
      AxisValue value{required(*each, "name"), inherited};
      if (std::ranges::count(axis.values, value.label, &AxisValue::label) != 0) {
        refuse(*each, fmt::format("{} has the value '{}' twice", axis.name, value.label));
      }
      std::ranges::copy(settings(*each), std::back_inserter(value.settings));
      if (axis.isCumulative) inherited = value.settings;
      axis.values.push_back(std::move(value));
    }
    if (axis.values.empty()) refuse(table, axis.name + " has no [[axis.value]]");
    return axis;
  }

  [[nodiscard]] Program program(const toml::table& table) const {
    allow(table, {"name", "path", "arguments", "flags", "inputs", "size", "samples", "parameters"});
    Program program{.name = "",
                    .file = required(table, "path"),
                    .arguments = words(table, "arguments"),
                    .flags = words(table, "flags"),
                    .inputs = words(table, "inputs"),
                    .folder = fs::canonical(folder_.empty() ? "." : folder_)};
    // A bare name that is not beside the study is left for the PATH.
    if (program.file.has_parent_path() || io::extensionOf(program.file) == ".cu" ||
        io::extensionOf(program.file) == ".toml" || fs::exists(folder_ / program.file)) {
      program.file = (folder_.empty() ? "." : folder_) / program.file;
    }
    program.isScene = io::extensionOf(program.file) == ".toml" || isModel(program.file);
    program.settings = sceneSettings(table);
    program.name = text(table, "name", defaultName(program));
    return program;
  }

  [[nodiscard]] Words sceneSettings(const toml::table& table) const {
    Words list;
    for (const auto& [field, key] : {std::pair{"size", kSizeKey}, {"samples", kSamplesKey}}) {
      if (table.contains(field)) list.push_back(fmt::format("{}={}", key, text(table, field, "")));
    }
    for (const Entry& entry : entries(table, "parameters")) {
      list.push_back(
          fmt::format("{}{}={}", kParameterPrefix, entry.key, word(*entry.value, entry.key)));
    }
    return list;
  }

  [[nodiscard]] Words settings(const toml::table& parent) const {
    Words list;
    for (const Entry& entry : entries(parent, "set")) {
      list.push_back(entry.key + '=' + word(*entry.value, entry.key));
      at(*entry.value, [&] { keyOf(list.back()); });
    }
    return list;
  }

  [[nodiscard]] std::vector<Entry> entries(const toml::table& parent, const char* field) const {
    std::vector<Entry> list;
    if (const toml::node* node = parent.get(field)) {
      if (!node->is_table()) refuse(*node, fmt::format("{} must be a table of keys", field));
      flatten(*node->as_table(), "", list);
    }
    return list;
  }

  [[nodiscard]] std::vector<const toml::table*> tables(const toml::table& parent,
                                                       const char* field) const {
    std::vector<const toml::table*> list;
    if (const toml::node* node = parent.get(field)) {
      if (!node->is_array_of_tables()) {
        refuse(*node, fmt::format("{} must be a list of tables, each under [[...]]", field));
      }
      for (const toml::node& each : *node->as_array()) list.push_back(each.as_table());
    }
    return list;
  }

  [[nodiscard]] std::string word(const toml::node& node, std::string_view field) const {
    if (const auto* string = node.as_string()) {
      if (string->get().find('\0') != std::string::npos) refuse(node, "text cannot hold a NUL");
      return string->get();
    }
    if (const auto* flag = node.as_boolean()) return fmt::to_string(flag->get());
    if (const auto* whole = node.as_integer()) return fmt::to_string(whole->get());
    if (const auto* real = node.as_floating_point()) return fmt::to_string(real->get());
    refuse(node, fmt::format("{} takes a number, flag or text here", field));
  }

  // One word stands for a list of one.
  [[nodiscard]] Words words(const toml::node& node, std::string_view field) const {
    if (!node.is_array()) return {word(node, field)};
    Words list;
    for (const toml::node& each : *node.as_array()) list.push_back(word(each, field));
    return list;
  }

  [[nodiscard]] Words words(const toml::table& parent, const char* field) const {
    return parent.contains(field) ? words(parent.at(field), std::string_view(field)) : Words();
  }

  [[nodiscard]] std::string text(const toml::table& parent, const char* field,
                                 const std::string& fallback) const {
    return parent.contains(field) ? word(parent.at(field), field) : fallback;
  }

  [[nodiscard]] std::string required(const toml::table& parent, const char* field) const {
    std::string value = text(parent, field, "");
    if (value.empty()) refuse(parent, fmt::format("this table needs a {}", field));
    return value;
  }

  void allow(const toml::table& table, std::initializer_list<std::string_view> fields) const {
    for (const auto& [name, node] : table) {
      if (std::ranges::count(fields, name.str()) != 0) continue;
      refuse(name.source(), fmt::format("unknown field '{}'; the fields here are {}", name.str(),
                                        fmt::join(fields, ", ")));
    }
  }

  void at(const toml::node& node, const std::function<void()>& step) const {
    try {
      step();
    } catch (const std::runtime_error& error) {
      refuse(node, error.what());
    }
  }

  [[noreturn]] void refuse(const toml::node& node, std::string_view why) const {
    refuse(node.source(), why);
  }

  [[noreturn]] void refuse(const toml::source_region& place, std::string_view why) const {
    throw std::runtime_error(fmt::format("{}:{}: {}", file_.string(), place.begin.line, why));
  }

  fs::path file_;
  fs::path folder_;
};

}  // namespace

Study readStudy(const fs::path& file) {
  return Reader(file).read();
}

bool isSceneFile(const fs::path& file) {
  std::error_code absent;
  if (io::extensionOf(file) != ".toml" || !fs::is_regular_file(file, absent)) return false;
  try {
    const toml::table root = io::parseToml(io::readText(file), file.native());
    return std::ranges::any_of(std::array{"draw", "mesh", "clear"},
                               [&](const char* table) { return root.contains(table); });
  } catch (const io::Error&) {
    return false;
  }
}

}  // namespace warploom::sweep
