#include "platform/sweep/results.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <span>

#include "io/output_file.hpp"
#include "platform/pages/sweep_page.hpp"
#include "platform/report/cost.hpp"
#include "platform/report/text.hpp"
#include "platform/sweep/progress.hpp"
#include "platform/sweep/results_csv.hpp"

namespace warploom::sweep {
namespace {

constexpr std::size_t kLongestLink = 200;
constexpr std::size_t kMostRows = 64;
constexpr std::size_t kMostPrograms = 8;
constexpr std::size_t kWidestCell = 32;
constexpr std::size_t kGap = 2;

using Row = std::vector<std::string>;

pages::SweepResults pageDataOf(const Plan& plan) {
  const Grid& grid = plan.grid;
  pages::SweepResults results{plan.title, plan.programs, {}, {}};
  for (std::size_t axis = 0; axis < grid.axes.size(); ++axis) {
    if (!grid.isShown(axis)) continue;
    results.axes.push_back({grid.axes[axis].name,
                            {},
                            grid.axes[axis].isCumulative,
                            grid.axes[axis].isAlone,
                            std::ranges::any_of(keysSetBy(grid.axes[axis]), isSceneKey)});
    for (const AxisValue& value : grid.axes[axis].values) {
      results.axes.back().values.push_back(value.label);
    }
  }
  for (const Point& point : plan.points) {
    std::vector<std::size_t> values = grid.chips[point.chip].values;
    if (!grid.isShown(0)) values.erase(values.begin());
    results.points.push_back({point.program, values, point.outcome.status,
                              point.outcome.isOk() ? "" : point.outcome.message, point.folder(),
                              point.run});
  }
  return results;
}

// A name that needs no quotes in a shell.
std::string linkNameOf(const Plan& plan, const Point& point) {
  std::string name =
      fmt::format("{},{}", plan.programs[point.program],
                  fmt::join(plan.grid.coordinatesOf(plan.grid.chips[point.chip]), ","));
  const auto isAwkward = [](unsigned char each) {
    return std::isalnum(each) == 0 && std::string_view(",=.-").find(each) == std::string::npos;
  };
  std::ranges::replace_if(name, isAwkward, '_');
  if (name[0] == '.' || name[0] == '-') name[0] = '_';
  return name.substr(0, kLongestLink);
}

struct Total {
  double timeNs = 0;
  double joules = 0;
  double instructions = 0;
  double frameBytes = 0;  // of DRAM
};

Total totalOf(const Point& point) {
  Total total;
  if (!point.run) return total;
  for (const report::SavedKernel& kernel : point.run->kernels) {
    total.timeNs += kernel.timeNs;
    total.joules += kernel.joules;
    const auto found = kernel.counters.find("warp_instructions");
    if (found != kernel.counters.end()) total.instructions += found->second;
    if (kernel.figures.contains("dram_bytes")) total.frameBytes += kernel.figures.at("dram_bytes");
  }
  return total;
}

std::string timeOf(const Point& point, const Point& first) {
  if (!point.run) return point.outcome.status;
  const Total total = totalOf(point);
  if (total.timeNs == 0) return report::quantity(total.instructions) + " instr.";
  const double speedUp = totalOf(first).timeNs / total.timeNs;
  return report::duration(total.timeNs) + (speedUp > 0 ? fmt::format(" {:.2f}x", speedUp) : "") +
         (total.frameBytes > 0 ? ", " + report::byteCount(total.frameBytes) : "");
}

Row rowOf(const Plan& plan, std::size_t index) {
  const Grid& grid = plan.grid;
  const Chip& chip = grid.chips[index];
  Row row;
  for (std::size_t axis = 0; axis < grid.axes.size(); ++axis) {
    if (grid.isShown(axis)) row.push_back(grid.axes[axis].values[chip.values[axis]].label);
  }
  double joules = 0;
  bool isWhole = true;
  for (std::size_t first = 0; first < plan.points.size(); first += grid.chips.size()) {
    const Point& point = plan.points[first + index];
    const auto own = std::span(plan.points).subspan(first, grid.chips.size());
    const auto base =
        std::ranges::find_if(own, [](const Point& each) { return each.run.has_value(); });
    row.push_back(timeOf(point, base != own.end() ? *base : point));
    joules += totalOf(point).joules;
    isWhole = isWhole && point.run;
  }
  row.push_back(chip.config
                    ? report::threeDigits(report::sumOf(report::areaMm2Of(*chip.config))) + " mm2"
                    : "-");
  row.push_back(isWhole && joules > 0 ? report::energy(joules) : "-");
  return row;
}

}  // namespace

void publish(const Plan& plan, const SweepFolder& folder) {
  io::writeWhole(folder.path() / kResultsCsv, [&](std::ostream& out) { writeCsv(out, plan); });
  io::writeWhole(folder.path() / kReportPage,
                 [&](std::ostream& out) { pages::writeSweepPage(out, pageDataOf(plan)); });
  std::map<std::string, std::string> links;
  for (const Point& point : plan.points) {
    if (point.folder().empty()) continue;
    const std::string name = linkNameOf(plan, point);
    links[links.contains(name) ? name + ',' + point.identity : name] = point.identity;
  }
  folder.link(links);
}

std::string overviewOf(const Plan& plan) {
  const Grid& grid = plan.grid;
  if (grid.chips.size() > kMostRows || plan.programs.size() > kMostPrograms) return "";
  Row header;
  for (std::size_t axis = 0; axis < grid.axes.size(); ++axis) {
    if (grid.isShown(axis)) header.push_back(grid.axes[axis].name);
  }
  std::ranges::copy(plan.programs, std::back_inserter(header));
  header.insert(header.end(), {"est. area", "est. energy"});
  report::Table table{header};
  for (std::size_t chip = 0; chip < grid.chips.size(); ++chip) table.push_back(rowOf(plan, chip));
  for (Row& row : table) {
    for (std::string& cell : row) cell = report::shortened(printable(cell), kWidestCell);
  }
  return report::inColumns(table, kGap);
}

std::string titleOf(const Plan& plan, const Point& point) {
  return fmt::format("{} {}", plan.programs[point.program],
                     fmt::join(plan.grid.coordinatesOf(plan.grid.chips[point.chip]), " "));
}

}  // namespace warploom::sweep
