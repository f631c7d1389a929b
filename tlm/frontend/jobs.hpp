// What the command processor hands to its engines, by blocking transport.
#pragma once

#include <cstdint>
#include <optional>

#include "tlm/frontend/place.hpp"
#include "tlm/isa/launch.hpp"

namespace warploom {

struct CopyJob {
  Place to;
  Place from{};
  std::uint64_t bytes = 0;
  std::optional<std::uint64_t> pattern{};  // makes it a fill

  isa::Fault fault{};
};

struct ComputeJob {
  enum class Kind : std::uint8_t { Launch, InvalidateInstructions, InvalidateData };

  Kind kind = Kind::Launch;
  isa::Launch launch{};  // one that has passed checkLaunch; the distributor gives it its serial

  isa::Fault fault{};
};

}  // namespace warploom
