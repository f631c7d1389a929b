#include "platform/pages/stretch_data.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "platform/pages/utilisation.hpp"
#include "platform/report/counter_table.hpp"

namespace warploom::pages {
namespace {

using enum Counter;
using report::Activity;

// More digits than a chart can show would only make the file larger.
double rounded(double value) {
  return std::round(value * 1e4) / 1e4;
}

Json toJson(const Utilisation& all) {
  Json sms = Json::array();
  for (const SmUtilisation& sm : all.sms) {
    sms.push_back({{"issue", rounded(sm.issue)},
                   {"sp", rounded(sm.sp)},
                   {"sfu", rounded(sm.sfu)},
                   {"dp", rounded(sm.dp)},
                   {"tensor", rounded(sm.tensor)},
                   {"shared", rounded(sm.shared)},
                   {"lsu", rounded(sm.lsu)}});
  }
  return {{"sms", sms},
          {"textureUnits", all.textureUnits},
          {"crossbar", all.crossbar},
          {"partitions", all.partitions},
          {"linkToDevice", all.linkToDevice},
          {"linkToHost", all.linkToHost}};
}

// For each interval its end, and the mean of each figure within it.
Json seriesOf(const std::vector<profile::Sample>& samples, const Config& config) {
  Json series{{"endNs", Json::array()}, {"means", Json::object()}};
  for (std::size_t i = 1; i < samples.size(); ++i) {
    const Activity part{
        samples[i].cycle - samples[i - 1].cycle, samples[i].counters - samples[i - 1].counters, {}};
    if (part.cycles == 0) continue;
    const double ns = report::nanosecondsOf(part.cycles, config);
    const auto add = [&](std::string_view name, double mean) {
      series["means"][std::string(name)].push_back(rounded(mean));
    };
    series["endNs"].push_back(
        std::round(report::nanosecondsOf(samples[i].cycle - samples.front().cycle, config)));
    for (const report::CounterInfo& cause : report::issueSlotCauses())
      add(cause.name, report::slotShare(cause.counter, part, config));
    const double warpSlots = static_cast<double>(part.cycles) * config.smCount() * config.sm.warps;
    add("warps", part.counters[ResidentWarpCycles] / warpSlots);
    add("dramRead", part.counters[DramReadBytes] / ns);
    add("dramWrite", part.counters[DramWriteBytes] / ns);
    add("dramCpu", part.counters[DramCpuBytes] / ns);
    add("linkToDevice", part.counters[LinkBytesToDevice] / ns);
    add("linkToHost", part.counters[LinkBytesToHost] / ns);
  }
  Json& means = series["means"];
  for (auto mean = means.begin(); mean != means.end();) {
    const bool isFlat = std::ranges::all_of(*mean, [](const Json& value) { return value == 0; });
    mean = isFlat ? means.erase(mean) : std::next(mean);
  }
  return series;
}

}  // namespace

Json toJson(const report::Figure& figure) {
  return figure ? Json(*figure) : Json();
}

Json toJson(const report::CostParts& parts) {
  Json list = Json::array();
  for (const auto& [name, amount] : parts) list.push_back({{"name", name}, {"amount", amount}});
  return list;
}

Json stretchOf(const Activity& activity, Mode mode, std::span<const profile::SmLoad> sms,
               const std::vector<profile::Sample>& samples, const Config& config) {
  const report::Figures figures = report::figuresOf(activity, config, mode);
  Json stretch{{"timeNs", toJson(figures.timeNs)},
               {"achievedOccupancy", toJson(figures.achievedOccupancy)},
               {"coalescing", toJson(figures.coalescing)},
               {"bankConflictFactor", toJson(figures.bankConflictFactor)},
               {"partitionImbalance", toJson(figures.partitionImbalance)},
               {"activeLanes", toJson(figures.activeLanes)},
               {"divergentBranches", toJson(figures.divergentBranches)},
               {"watts", toJson(figures.watts)}};
  for (const report::CounterInfo& info : report::counterTable()) {
    if (info.isModelledIn(mode))
      stretch["counters"][std::string(info.name)] = activity.counters[info.counter];
  }
  if (mode != Mode::Timed) return stretch;
  stretch["utilisation"] = toJson(utilisationOf(activity, sms, config));
  stretch["joules"] = toJson(report::joulesOf(activity, config));
  stretch["series"] = seriesOf(samples, config);
  for (const auto& [readBytes, writeBytes] : activity.partitions)
    stretch["partitions"].push_back({{"read", readBytes}, {"written", writeBytes}});
  return stretch;
}

}  // namespace warploom::pages
