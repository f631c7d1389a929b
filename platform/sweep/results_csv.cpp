#include "platform/sweep/results_csv.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <ostream>

#include "platform/report/cost.hpp"
#include "platform/report/counter_table.hpp"
#include "platform/report/frame_figures.hpp"
#include "tlm/config/setting.hpp"

namespace warploom::sweep {
namespace {

using report::Figure;
using Cells = std::vector<std::pair<std::string, std::string>>;  // each column's name and value

bool isNumber(const std::string& text) {
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size() && std::isfinite(number);
}

// A spreadsheet would run a cell that starts like a formula, quoted or not.
std::string escaped(std::string text) {
  const std::size_t first = text.find_first_not_of(' ');
  if (first != std::string::npos && first == text.find_first_of("=+-@\t\r\n") && !isNumber(text)) {
    text.insert(0, "'");
  }
  // Some split at a semicolon or a tab, which would start a new cell.
  if (text.find_first_of(",\";\t\r\n") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char each : text) quoted.append(each == '"' ? 2 : 1, each);
  return quoted + '"';
}

std::string toText(const Figure& figure) {
  return figure ? fmt::format("{:.10g}", *figure) : "";
}

report::Activity activityOf(const report::SavedKernel& kernel, const Config& config) {
  report::Activity activity;
  activity.cycles = std::llround(kernel.timeNs * config.clock.shaderMhz / 1e3);
  for (const report::CounterInfo& info : report::counterTable()) {
    const auto found = kernel.counters.find(std::string(info.name));
    if (found != kernel.counters.end())
      activity.counters[info.counter] = std::llround(found->second);
  }
  return activity;
}

// As the statistics have them, with _ for the dot of a group's member.
Cells frameCellsOf(const report::SavedKernel* frame) {
  static const std::vector<std::string> fields = [] {
    std::vector<std::string> names{"width",         "height",        "samples",
                                   "frames_per_s",  "gpixels_per_s", "mtriangles_per_s",
                                   "overdraw",      "vertex_reuse",  "quad_efficiency",
                                   "binning_share", "dram_bytes"};
    const report::FrameFigures groups = figuresOf(report::FrameRecord(), Config());
    for (const auto& kind : groups.traffic)
      names.push_back(fmt::format("dram_bytes_by_kind.{}", kind.name));
    for (const auto& stage : groups.stages)
      names.push_back(fmt::format("busy_share.{}", stage.name));
    for (const char* use : {"vertex", "pixel", "waiting", "idle"})
      names.push_back(fmt::format("sm_share.{}", use));
    return names;
  }();
  Cells cells;
  for (std::string name : fields) {
    const bool isKnown = frame != nullptr && frame->figures.contains(name);
    const std::string value = isKnown ? toText(frame->figures.at(name)) : "";
    std::ranges::replace(name, '.', '_');
    cells.emplace_back(name, value);
  }
  return cells;
}

// Without a kernel, the same columns are empty.
Cells measurementsOf(const report::SavedKernel* kernel, const std::optional<Config>& config,
                     bool hasScenes) {
  const bool isTimed = kernel != nullptr && kernel->timedLaunches != 0;
  report::Activity activity;
  report::Figures figures;
  if (kernel != nullptr) {
    activity = activityOf(*kernel, *config);
    figures = figuresOf(activity, *config, isTimed ? Mode::Timed : Mode::Fast);
  }
  Cells cells{
      {"launches", kernel != nullptr ? std::to_string(kernel->launches) : ""},
      {"timed_launches", kernel != nullptr ? std::to_string(kernel->timedLaunches) : ""},
      {"time_ns", toText(figures.timeNs)},
      {"cycles", isTimed ? std::to_string(activity.cycles) : ""},
      {"estimated_area_mm2", config ? toText(report::sumOf(report::areaMm2Of(*config))) : ""},
      {"estimated_joules", toText(figures.joules)},
      {"estimated_watts", toText(figures.watts)},
      {"fp32_gflops", toText(figures.fp32Gflops)},
      {"fp64_gflops", toText(figures.fp64Gflops)},
      {"dram_gb_per_s", toText(figures.dramGbPerSecond)},
      {"achieved_occupancy", toText(figures.achievedOccupancy)},
      {"coalescing_efficiency", toText(figures.coalescing)},
      {"transactions_per_access", toText(figures.transactionsPerAccess)},
      {"bank_conflict_factor", toText(figures.bankConflictFactor)},
      {"divergent_branch_share", toText(figures.divergentBranches)},
      {"active_lane_share", toText(figures.activeLanes)}};
  if (hasScenes) std::ranges::move(frameCellsOf(kernel), std::back_inserter(cells));
  for (const report::CounterInfo& info : report::counterTable()) {
    if (info.isOfFrames() && !hasScenes) continue;
    const std::string name(info.name);
    const bool isKnown = kernel != nullptr && kernel->counters.contains(name);
    cells.emplace_back(name, isKnown ? std::to_string(activity.counters[info.counter]) : "");
  }
  return cells;
}

// The keys that named axes set, as resolved.
Cells settingsOf(const std::vector<std::string>& names, const Chip& chip) {
  const std::optional<Config>& config = chip.config;
  Config copy = config.value_or(Config());
  const std::vector<Key> keys = keysOf(copy);
  Cells cells;
  for (const std::string& name : names) {
    if (isSceneKey(name)) {
      cells.emplace_back(name, "");
      for (const std::string& setting : chip.sceneSettings) {
        if (keyOf(setting) == name) cells.back().second = setting.substr(setting.find('=') + 1);
      }
      continue;
    }
    const auto show = [](const auto& value) { return fmt::to_string(value); };
    cells.emplace_back(name, config ? std::visit(show, valueOf(findKey(keys, name))) : "");
  }
  return cells;
}

Cells rowOf(const Plan& plan, const Point& point, const report::SavedKernel* kernel,
            const std::vector<std::string>& hiddenKeys) {
  const Chip& chip = plan.grid.chips[point.chip];
  Cells cells{{"program", plan.programs[point.program]}};
  for (std::size_t i = 0; i < chip.values.size(); ++i) {
    const Axis& axis = plan.grid.axes[i];
    cells.emplace_back(axis.name, axis.values[chip.values[i]].label);
  }
  cells.insert(cells.end(), {{"kernel", kernel != nullptr ? kernel->name : ""},
                             {"status", point.outcome.status},
                             {"message", point.outcome.message},
                             {"folder", point.folder()}});
  std::ranges::move(measurementsOf(kernel, chip.config, plan.hasScenes), std::back_inserter(cells));
  if (!hiddenKeys.empty()) {
    std::ranges::move(settingsOf(hiddenKeys, chip), std::back_inserter(cells));
  }
  return cells;
}

void writeLine(std::ostream& out, const Cells& cells, bool isHeader) {
  const char* separator = "";
  for (const auto& [name, value] : cells) {
    out << separator << escaped(isHeader ? name : value);
    separator = ",";
  }
  out << "\r\n";
}

}  // namespace

void writeCsv(std::ostream& out, const Plan& plan) {
  std::vector<std::string> hiddenKeys;
  for (const Axis& axis : plan.grid.axes) {
    std::ranges::remove_copy(keysSetBy(axis), std::back_inserter(hiddenKeys), axis.name);
  }
  writeLine(out, rowOf(plan, plan.points.front(), nullptr, hiddenKeys), true);
  for (const Point& point : plan.points) {
    if (!point.run || point.run->kernels.empty()) {
      writeLine(out, rowOf(plan, point, nullptr, hiddenKeys), false);
      continue;
    }
    for (const report::SavedKernel& kernel : point.run->kernels) {
      writeLine(out, rowOf(plan, point, &kernel, hiddenKeys), false);
    }
  }
}

bool isFixedColumn(const std::string& name, bool hasScenes) {
  const Plan plan{"", {""}, {{}, {Chip()}}, {}, hasScenes};
  const Cells cells = rowOf(plan, Point(), nullptr, {});
  return name == "gpu" || std::ranges::count(cells, name, &Cells::value_type::first) != 0;
}

}  // namespace warploom::sweep
