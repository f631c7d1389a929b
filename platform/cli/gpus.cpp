#include <fmt/core.h>

#include <algorithm>

#include "io/output_file.hpp"
#include "io/temporary_directory.hpp"
#include "platform/cli/commands.hpp"
#include "platform/policies/files.hpp"
#include "platform/report/figures.hpp"
#include "tlm/config/keys.hpp"
#include "tlm/config/presets.hpp"

namespace warploom::cli {
namespace {

// A preset's first line is a comment that says what it is.
std::string_view titleOf(const Preset& preset) {
  const std::string_view line = preset.toml.substr(0, preset.toml.find('\n'));
  return line.starts_with("# ") ? line.substr(2) : std::string_view();
}

// No policy changes the code that a chip runs, so a built-in one can stand in for it.
Config withoutAddedPolicies(Config config) {
  config.policies = nullptr;
  for (const Key& key : keysOf(config)) {
    if (key.choices.empty()) continue;
    std::string& name = *std::get<std::string*>(key.field);
    if (std::ranges::find(key.choices, name) == key.choices.end()) name = key.choices.front();
  }
  return config;
}

}  // namespace

Config loadChip(const GpuChoice& chip) {
  return loadConfig(chip.gpu, chip.settings, policies::loadFiles(chip.policyFiles));
}

Config loadChipForCode(const GpuChoice& chip) {
  return withoutAddedPolicies(loadChip(chip));
}

std::filesystem::path compilePolicy(const std::filesystem::path& source,
                                    const std::filesystem::path& folder) {
  return policies::saveLibrary(source, folder);
}

void buildFirmware(const compiler::FirmwareRequest& request, const GpuChoice& chip) {
  if (chip.policyFiles.empty()) return compiler::buildFirmware(request, chip.gpu, chip.settings);
  const io::TemporaryDirectory scratch;
  const std::filesystem::path variant = scratch.path() / "chip.toml";
  io::writeWhole(variant, toToml(loadChipForCode(chip)));
  compiler::buildFirmware(request, variant, {});
}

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
