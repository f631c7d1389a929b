#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "tlm/base/cycle.hpp"
#include "tlm/config/config.hpp"

namespace warploom {

// One way of the host link, in link cycles. Packets follow each other byte for byte.
class LinkDirection {
 public:
  explicit LinkDirection(const Config& config)
      : link_(config.link),
        latency_(std::llround(config.link.latencyNs * config.clock.linkMhz / 1000)) {}

  // Sends a message with this much data, perhaps none, and returns when its last byte arrives.
  Cycle carry(Cycle now, unsigned dataBytes) {
    nextByte_ = std::max(nextByte_, now * link_.bytesPerCycle) + wireBytes(dataBytes);
    return divideRoundingUp<Cycle>(nextByte_, link_.bytesPerCycle) + latency_;
  }

  [[nodiscard]] Cycle latency() const { return latency_; }

 private:
  [[nodiscard]] std::uint64_t wireBytes(std::uint64_t dataBytes) const {
    const auto packets = divideRoundingUp<std::uint64_t>(dataBytes, link_.payloadBytes);
    return dataBytes + std::max<std::uint64_t>(packets, 1) * link_.overheadBytes;
  }

  Config::Link link_;
  Cycle latency_;
  std::uint64_t nextByte_ = 0;  // the first free place on the wire, in bytes since time zero
};

}  // namespace warploom
