#pragma once

#include "tlm/config/load.hpp"

namespace warploom {

// In either case of letters. Null if there is none.
const Preset* findPreset(std::string_view name);

}  // namespace warploom
