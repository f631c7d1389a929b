#include "platform/report/saved_run.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <fstream>
#include <nlohmann/json.hpp>
#include <system_error>

#include "platform/report/statistics.hpp"

namespace warploom::report {
namespace {

using Json = nlohmann::json;

constexpr int kDeepest = 32;

void addFigures(SavedKernel& frames, const Json& object, const std::string& prefix) {
  for (const auto& field : object.items()) {
    if (field.value().is_number()) {
      const double value = field.value().get<double>();
      double& mean = frames.figures.try_emplace(prefix + field.key(), value).first->second;
      mean += (value - mean) / frames.launches;
    } else if (field.value().is_object() && prefix.empty() && field.key() != "counters") {
      addFigures(frames, field.value(), field.key() + '.');
    }
  }
}

void add(SavedKernel& kernel, const Json& launch) {
  ++kernel.launches;
  if (kernel.isFrame) addFigures(kernel, launch, "");
  kernel.isComplete = kernel.isComplete && launch.at("completed").get<bool>();
  if (!launch.at("time_ns").is_null()) {
    if (kernel.timedLaunches++ == 0) kernel.counters.clear();
    const Json overlap = launch.value("overlap", Json());
    kernel.timeNs +=
        (overlap.is_null() ? launch.at("time_ns") : overlap.at("chip_time_ns")).get<double>();
    kernel.joules += launch.value("estimated_joules", 0.0);
  } else if (kernel.timedLaunches != 0) {
    return;
  }
  for (const auto& counter : launch.at("counters").items()) {
    kernel.counters[counter.key()] += counter.value().get<double>();
  }
}

std::string textOf(const Json& value) {
  if (value.is_string()) return value.get<std::string>();
  return value.is_number_float() ? fmt::format("{}", value.get<double>()) : value.dump();
}

// Each launch is dropped once it is counted: many thousands would take gigabytes.
Json parseFolding(std::istream& in, std::vector<SavedKernel>& kernels) {
  std::map<std::string, std::size_t> positions;
  Json list;
  Json rest = Json::parse(in, [&](int depth, Json::parse_event_t event, const Json& parsed) {
    if (depth > kDeepest) throw std::runtime_error(fmt::format("it nests over {} deep", kDeepest));
    if (depth == 1 && event == Json::parse_event_t::key) list = parsed;
    if (depth != 2 || event != Json::parse_event_t::object_end) return true;
    if (list != "kernels" && list != "frames") return true;
    const auto name = parsed.at("name").get<std::string>();
    const auto [position, isNew] =
        positions.try_emplace(parsed.value("symbol", name), kernels.size());
    if (isNew) kernels.push_back({.name = name, .isFrame = list == "frames"});
    add(kernels[position->second], parsed);
    return false;
  });
  std::map<std::string, unsigned> overloads;
  for (const SavedKernel& kernel : kernels) ++overloads[kernel.name];
  for (const auto& [symbol, position] : positions) {
    std::string& name = kernels[position].name;
    if (overloads[name] > 1) name += " (" + symbol + ')';
  }
  return rest;
}

SavedRun parse(std::istream& in) {
  SavedRun run;
  const Json file = parseFolding(in, run.kernels);
  if (const int schema = file.at("schema").get<int>(); schema > kStatisticsSchema) {
    throw std::runtime_error(fmt::format("its schema is {}, and this Warploom reads up to {}",
                                         schema, kStatisticsSchema));
  }
  run.mode = file.at("mode").get<std::string>();
  run.isPartial = file.value("partial", false);
  run.areaMm2 = file.value("estimated_area_mm2", 0.0);
  for (const auto& section : file.at("config").items()) {
    for (const auto& key : section.value().items()) {
      run.config[section.key() + '.' + key.key()] = textOf(key.value());
    }
  }
  return run;
}

}  // namespace

SavedRun readStatistics(const std::filesystem::path& path) {
  std::error_code absent;
  const auto file = std::filesystem::is_directory(path, absent) ? path / "stats.json" : path;
  std::ifstream in(file);
  if (!in) throw std::system_error(errno, std::generic_category(), "cannot read " + file.string());
  try {
    return parse(in);
  } catch (const std::exception& error) {
    std::string_view cause = error.what();
    if (cause.starts_with("[json")) cause.remove_prefix(cause.find("] ") + 2);
    throw std::runtime_error(
        fmt::format("cannot read {} as the statistics of a run: {}", file.string(), cause));
  }
}

}  // namespace warploom::report
