#include "platform/report/trace_options.hpp"

#include <fmt/format.h>

#include <charconv>
#include <span>
#include <string_view>

#include "platform/report/environment.hpp"
#include "tlm/config/config.hpp"

namespace warploom::report {
namespace {

constexpr const char* kVcd = "WARPLOOM_VCD";
constexpr const char* kModules = "WARPLOOM_VCD_MODULES";
constexpr const char* kKernels = "WARPLOOM_VCD_KERNELS";
constexpr const char* kWindow = "WARPLOOM_VCD_WINDOW";
constexpr const char* kGraphics = "WARPLOOM_VCD_GRAPHICS";
constexpr const char* kTimeline = "WARPLOOM_TIMELINE";
constexpr const char* kLimit = "WARPLOOM_TRACE_LIMIT";

struct Unit {
  std::string_view name;
  double size;
};

constexpr Unit kTimeUnits[] = {{"ps", 1e-3}, {"ns", 1}, {"us", 1e3}, {"ms", 1e6}, {"s", 1e9}};
constexpr Unit kSizeUnits[] = {{"B", 1}, {"kB", 1e3}, {"MB", 1e6}, {"GB", 1e9}};
constexpr double kLargest = 1e15;  // as picoseconds, such a time still fits 64 bits

double parseQuantity(const std::string& text, std::span<const Unit> units) {
  double number = 0;
  const char* const end = text.data() + text.size();
  const auto [unitStart, error] = std::from_chars(text.data(), end, number);
  std::vector<std::string_view> names;
  for (const auto& [name, size] : units) {
    names.push_back(name);
    if (error != std::errc() || name != std::string_view(unitStart, end)) continue;
    if (number >= 0 && number * size <= kLargest) return number * size;
    throw ConfigError(fmt::format("'{}' is out of range", text));
  }
  throw ConfigError(
      fmt::format("'{}' must be a number followed by one of {}", text, fmt::join(names, ", ")));
}

}  // namespace

TimeWindow parseWindow(const std::string& text) {
  const std::size_t colon = text.find(':');
  if (colon == std::string::npos) {
    throw ConfigError(fmt::format("'{}' must be FROM:TO, as in 20us:25us", text));
  }
  TimeWindow window;
  if (colon > 0) window.fromNs = parseQuantity(text.substr(0, colon), kTimeUnits);
  if (colon + 1 < text.size()) window.untilNs = parseQuantity(text.substr(colon + 1), kTimeUnits);
  if (window.untilNs && *window.untilNs <= window.fromNs) {
    throw ConfigError(fmt::format("'{}' must end later than it starts", text));
  }
  return window;
}

std::uint64_t parseSize(const std::string& text) {
  const double bytes = parseQuantity(text, kSizeUnits);
  if (bytes < 1) throw ConfigError(fmt::format("'{}' leaves room for nothing", text));
  return static_cast<std::uint64_t>(bytes);
}

std::map<std::string, std::string> toEnvironment(const TraceOptions& options) {
  const auto& [fromNs, untilNs] = options.window;
  return {{kVcd, absoluteOrEmpty(options.vcd)},
          {kModules, joinLines(options.modules)},
          {kKernels, joinLines(options.kernels)},
          {kWindow, fmt::format("{}ns:{}", fromNs, untilNs ? fmt::format("{}ns", *untilNs) : "")},
          {kGraphics, options.showsGraphics ? "1" : ""},
          {kTimeline, absoluteOrEmpty(options.timeline)},
          {kLimit, fmt::format("{}B", options.limitBytes)}};
}

TraceOptions traceOptionsFromEnvironment() {
  TraceOptions options;
  options.vcd = variable(kVcd);
  options.modules = linesOf(variable(kModules));
  options.kernels = linesOf(variable(kKernels));
  options.showsGraphics = variable(kGraphics) == "1";
  options.timeline = variable(kTimeline);
  if (const std::string text = variable(kWindow); !text.empty()) options.window = parseWindow(text);
  if (const std::string text = variable(kLimit); !text.empty())
    options.limitBytes = parseSize(text);
  return options;
}

}  // namespace warploom::report
