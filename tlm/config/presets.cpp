#include <array>

#include "tlm/config/load.hpp"

namespace warploom {

std::span<const Preset> presets() {
  static constexpr auto kPresets = std::to_array<Preset>({
#include "presets.inc"
  });
  return kPresets;
}

}  // namespace warploom
