#include "platform/pages/sweep_page.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "platform/pages/document.hpp"
#include "platform/report/counter_table.hpp"

namespace warploom::pages {
namespace {

// Each name is stored once, however many points have it.
class Names {
 public:
  std::size_t numberOf(const std::string& name) {
    const auto [entry, isNew] = numbers_.try_emplace(name, all_.size());
    if (isNew) all_.push_back(name);
    return entry->second;
  }
  [[nodiscard]] const std::vector<std::string>& all() const { return all_; }

 private:
  std::map<std::string, std::size_t> numbers_;
  std::vector<std::string> all_;
};

Json toJson(const report::SavedKernel& kernel, Names& names) {
  const auto count = [&](std::string_view name) {
    const auto found = kernel.counters.find(std::string(name));
    return static_cast<std::uint64_t>(found != kernel.counters.end() ? found->second : 0);
  };
  Json object{{"name", names.numberOf(kernel.name)}, {"instructions", count("warp_instructions")}};
  for (const auto& [name, value] : kernel.figures) {
    if (name.find("estimated_") == std::string::npos) object["frame"][name] = value;
  }
  if (kernel.timedLaunches == 0) return object;
  object["timeNs"] = kernel.timeNs;
  object["joules"] = kernel.joules;
  object["operations"] = count("fp32_operations");
  object["dramBytes"] =
      count("dram_read_bytes") + count("dram_write_bytes") - count("dram_cpu_bytes");
  for (const report::CounterInfo& cause : report::issueSlotCauses())
    object["slots"].push_back(count(cause.name));
  return object;
}

Json toJson(const SweepPoint& point, Names& names) {
  Json object{{"program", point.program},
              {"values", point.values},
              {"status", point.status},
              {"message", point.message},
              {"folder", point.folder}};
  if (point.status != "ok" || !point.run) return object;
  const report::SavedRun& run = *point.run;
  // Half a run is quicker than a whole one, and must not win.
  if (run.isPartial || !std::ranges::all_of(run.kernels, &report::SavedKernel::isComplete)) {
    object["status"] = "partial";
    object["message"] = "It was stopped before its kernels ended, so its figures are left out.";
    return object;
  }
  object["areaMm2"] = run.areaMm2;
  if (const auto density = run.config.find("area.density"); density != run.config.end())
    object["density"] = density->second;
  object["mode"] = run.mode;
  object["kernels"] = Json::array();
  for (const report::SavedKernel& kernel : run.kernels)
    object["kernels"].push_back(toJson(kernel, names));
  return object;
}

}  // namespace

void writeSweepPage(std::ostream& out, const SweepResults& results) {
  Json data{{"programs", results.programs}, {"axes", Json::array()}, {"points", Json::array()}};
  for (const SweepAxis& axis : results.axes) {
    data["axes"].push_back({{"name", axis.name},
                            {"values", axis.values},
                            {"isCumulative", axis.isCumulative},
                            {"isAlone", axis.isAlone},
                            {"isOfScene", axis.isOfScene}});
  }
  Names names;
  for (const SweepPoint& point : results.points) data["points"].push_back(toJson(point, names));
  data["kernelNames"] = names.all();
  // The finding depends on what the reader chooses, so the page's script words it.
  writeDocument(out, PageKind::Sweep, results.title.empty() ? "Sweep" : results.title, "", data);
}

}  // namespace warploom::pages
