#pragma once

#include <cstdint>

#include "tlm/base/cycle.hpp"

namespace warploom {

// What a controller puts on its channel's command bus.
struct DramCommand {
  enum class Kind : std::uint8_t { Activate, Read, Write, Precharge, PrechargeAll, Refresh };

  Kind kind = Kind::Activate;
  Cycle cycle = kNever;  // of the memory clock
  unsigned bank = 0;
  std::uint64_t row = 0;
  unsigned bursts = 0;  // a Read or Write stands for this many column commands, back to back

  [[nodiscard]] bool movesData() const { return kind == Kind::Read || kind == Kind::Write; }
  bool operator==(const DramCommand&) const = default;
};

}  // namespace warploom
