// What to trace, and how users spell it. Bad text throws ConfigError.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace warploom::report {

struct TimeWindow {
  double fromNs = 0;
  std::optional<double> untilNs{};
};

struct TraceOptions {
  std::filesystem::path vcd;  // empty: write none
  std::vector<std::string> modules;
  std::vector<std::string> kernels;  // as for KernelChoice
  TimeWindow window;
  std::filesystem::path timeline;
  std::uint64_t limitBytes = 250'000'000;  // for each file
  bool showsGraphics = false;              // for a host that can draw

  [[nodiscard]] bool isOn() const { return !vcd.empty() || !timeline.empty(); }
};

TimeWindow parseWindow(const std::string& text);   // "20us:1.5ms", "20us:" or ":1.5ms"
std::uint64_t parseSize(const std::string& text);  // "500kB", "1.5GB"

std::map<std::string, std::string> toEnvironment(const TraceOptions& options);
TraceOptions traceOptionsFromEnvironment();

}  // namespace warploom::report
