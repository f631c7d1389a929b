// From --gpu, --set and --policy to a chip, here or for a compiler.
#include <algorithm>

#include "io/output_file.hpp"
#include "io/temporary_directory.hpp"
#include "platform/cli/commands.hpp"
#include "platform/policies/files.hpp"
#include "tlm/config/keys.hpp"
#include "tlm/config/load.hpp"

namespace warploom::cli {
namespace {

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

void buildFirmware(const compiler::FirmwareRequest& request, const GpuChoice& chip) {
  if (chip.policyFiles.empty()) return compiler::buildFirmware(request, chip.gpu, chip.settings);
  const io::TemporaryDirectory scratch;
  const std::filesystem::path variant = scratch.path() / "chip.toml";
  io::writeWhole(variant, toToml(loadChipForCode(chip)));
  compiler::buildFirmware(request, variant, {});
}

}  // namespace warploom::cli
