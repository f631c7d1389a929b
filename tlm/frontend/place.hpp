#pragma once

#include <algorithm>
#include <cstdint>

#include "tlm/base/memory_protocol.hpp"

namespace warploom {

// An address, with the space that it is in.
struct Place {
  enum class Space : std::uint8_t { Virtual, Video, Bus };

  std::uint64_t address = 0;
  Space space = Space::Virtual;

  Place operator+(std::uint64_t offset) const { return {address + offset, space}; }

  // How much of `wanted` one request can reach from here.
  [[nodiscard]] unsigned reach(std::uint64_t wanted) const {
    return std::min(wanted, MemoryRequest::kMaxBytes - address % MemoryRequest::kMaxBytes);
  }

  // Makes `request` a read, or a write of every byte, that starts here.
  void aim(MemoryRequest& request, MemoryRequest::Kind kind, unsigned bytes) const {
    request.reset(kind, address, bytes);
    request.isPhysical = space != Space::Virtual;
    request.inHostMemory = space == Space::Bus;
    if (kind == MemoryRequest::Kind::Write) request.enables.fill(MemoryRequest::kEnabled);
  }
};

// A request that carries one part of a longer range.
struct Piece : MemoryRequest {
  std::uint64_t offset = 0;
};

}  // namespace warploom
