#include "tests/configurations/random_chip.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "tests/support/dice.hpp"
#include "tlm/config/load.hpp"
#include "tlm/config/occupancy.hpp"
#include "tlm/config/setting.hpp"

namespace warploom::test {
namespace {

// They change no simulation, or only make it slow.
bool isLeftAlone(const Key& key) {
  return key.name.starts_with("area.") || key.name.starts_with("energy.") ||
         key.name == "simulation.wake_every_cycle" ||
         (std::holds_alternative<std::string*>(key.field) && key.choices.empty());
}

// The least value, or from an eighth to eight times the preset's.
unsigned numberFor(const Key& key, Dice& dice) {
  const bool isClock = key.name.starts_with("clock.") && key.name.ends_with("_mhz");
  const double usual = std::get<double>(valueOf(key));
  double number = usual * std::exp2(dice.between(0, 600) / 100.0 - 3);
  if (usual == 0) number = std::pow(key.maximum, dice.between(0, 75) / 100.0);
  if (dice.oneIn(5) && !isClock) number = key.minimum;
  const auto whole =
      static_cast<unsigned>(std::clamp(std::round(number), key.minimum, key.maximum));
  // Few other sizes divide into a cache's lines and ways.
  return key.powerOfTwo || (key.name.ends_with(".bytes") && dice.oneIn(2)) ? std::bit_floor(whole)
                                                                           : whole;
}

std::string valueFor(const Key& key, Dice& dice) {
  if (const auto* flag = std::get_if<bool*>(&key.field)) return **flag ? "false" : "true";
  if (!key.choices.empty()) return std::string(dice.among(key.choices));
  return std::to_string(numberFor(key, dice));
}

bool hasRoom(Config chip) {
  static Config g80 = loadConfig("g80");
  static const std::vector<Key> least = keysOf(g80);
  const std::vector<Key> keys = keysOf(chip);
  for (std::size_t i = 0; i < keys.size(); ++i) {
    if (keys[i].name.starts_with("limits.") && valueOf(keys[i]) < valueOf(least[i])) return false;
  }
  if (chip.limits.sharedBytes != 0 && chip.limits.sharedBytes < g80.shared.bytes) return false;
  const BlockDemand largest{g80.limits.threadsPerBlock, 16, g80.shared.bytes};
  return occupancyOf(chip, largest).blocks > 0 && chip.memory.megabytes >= g80.memory.megabytes;
}

}  // namespace

RandomChip randomChip(unsigned seed) {
  Dice dice(seed);
  RandomChip chip{std::string(dice.among(presets()).name), {}, {}};
  chip.config = loadConfig(chip.base);
  for (unsigned changes = dice.between(10, 80); changes > 0;) {
    Config changed = chip.config;
    const std::vector<Key> keys = keysOf(changed);
    const Key& key = dice.among(keys);
    if (isLeftAlone(key)) continue;
    const std::string value = valueFor(key, dice);
    try {
      assign(key, parseValue(key, value));
      validate(changed);
    } catch (const ConfigError&) {
      continue;
    }
    if (!hasRoom(changed)) continue;
    chip.config = changed;
    chip.settings.push_back(key.name + '=' + value);
    --changes;
  }
  return chip;
}

}  // namespace warploom::test
