#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <variant>

#include "firmware/include/warploom/packets.h"
#include "tlm/isa/launch.hpp"

namespace warploom {

using Packet = std::variant<WlCopyPacket, WlFillPacket, isa::Launch, WlInvalidatePacket,
                            WlTimestampPacket, WlFencePacket>;

// No packet has more words after its header.
inline constexpr unsigned kMaxPacketWords = (sizeof(WlLaunchPacket) + WL_MAX_PARAMETER_BYTES) / 4;

// The packet with these words after its header, or nothing if it is malformed.
std::optional<Packet> decodePacket(std::uint32_t opcode, std::span<const std::uint32_t> words);

}  // namespace warploom
