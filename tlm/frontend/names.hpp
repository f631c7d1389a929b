// Registers and packets in the manual's words, for logs and warnings.
#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace warploom {

// A packet as it lies in a ring.
struct RingPacket {
  unsigned channel = 0;
  std::uint64_t address = 0;  // on the host's bus
  // From the header on. Only the header, if the rest is too long or runs past the doorbell.
  std::span<const std::uint32_t> words;
};

// "0x1f"
std::string hexText(std::uint64_t value);

// For an offset into the device's range: "WINDOW", "RING_PUT[2]" for channel 2's, "window+0x10" or
// "reserved offset 0xfc".
std::string registerName(std::uint64_t offset);

// "FENCE", or "opcode 99".
std::string packetName(std::uint32_t opcode);

// The name and those fields that are there: "FILL to=0x1000 bytes=0x40 pattern=0x0". Fields of 32
// bits are in decimal.
std::string describePacket(std::span<const std::uint32_t> words);

}  // namespace warploom
