#include "tlm/config/presets.hpp"

#include <algorithm>
#include <array>
#include <boost/algorithm/string/predicate.hpp>

namespace warploom {

std::span<const Preset> presets() {
  static constexpr auto kPresets = std::to_array<Preset>({
#include "presets.inc"
  });
  return kPresets;
}

const Preset* findPreset(std::string_view name) {
  const auto found = std::ranges::find_if(presets(), [&](const Preset& preset) {
    return boost::iequals(preset.name, name, std::locale::classic());
  });
  return found == presets().end() ? nullptr : &*found;
}

}  // namespace warploom
