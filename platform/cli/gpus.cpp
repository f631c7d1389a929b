#include <fmt/core.h>

#include "platform/cli/commands.hpp"
#include "platform/report/figures.hpp"
#include "tlm/config/load.hpp"
#include "tlm/config/presets.hpp"

namespace warploom::cli {
namespace {

// A preset's first line is a comment that says what it is.
std::string_view titleOf(const Preset& preset) {
  const std::string_view line = preset.toml.substr(0, preset.toml.find('\n'));
  return line.starts_with("# ") ? line.substr(2) : std::string_view();
}

}  // namespace

std::string listGpus() {
  std::string text = "name      SMs  GFLOP/s    GB/s  chip\n";
  for (const Preset& preset : presets()) {
    const Config config = loadConfig(preset.name);
    const report::Peaks peaks = report::peaksOf(config);
    text += fmt::format("{:8} {:4} {:8.1f} {:7.1f}  {}\n", preset.name, config.smCount(),
                        peaks.fp32Gflops, peaks.dramGbPerSecond, titleOf(preset));
  }
  return text;
}

std::string describeGpu(const std::string& gpu) {
  if (const Preset* preset = findPreset(gpu)) return std::string(preset->toml);
  return toToml(loadConfig(gpu));
}

}  // namespace warploom::cli
