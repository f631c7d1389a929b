#include "tlm/frontend/names.hpp"

#include <fmt/format.h>

#include <cstddef>

#include "firmware/include/warploom/packets.h"
#include "firmware/include/warploom/registers.h"

namespace warploom {
namespace {

const char* nameAt(std::uint64_t offset) {
  switch (offset) {
#define WL_NAME(name, place, access, reset, meaning) \
  case WL_REG_##name: return #name;
    WL_REGISTERS(WL_NAME)
#undef WL_NAME
    default: return nullptr;
  }
}

std::string fieldText(const char* name, std::span<const std::uint32_t> fields, std::size_t offset,
                      std::size_t bytes) {
  if (offset + bytes > fields.size_bytes()) return "";
  const std::uint32_t low = fields[offset / 4];
  return std::string(" ") + name + "=" +
         (bytes == sizeof low ? std::to_string(low)
                              : hexText(std::uint64_t{fields[offset / 4 + 1]} << 32 | low));
}

}  // namespace

std::string hexText(std::uint64_t value) {
  return fmt::format("{:#x}", value);
}

std::string registerName(std::uint64_t offset) {
  if (offset - WL_WINDOW_OFFSET < WL_WINDOW_BYTES) {
    return "window+" + hexText(offset - WL_WINDOW_OFFSET);
  }
  const std::uint64_t channel = (offset - WL_CHANNEL_OFFSET) / WL_CHANNEL_STRIDE;
  const bool inChannel = channel < WL_MAX_CHANNELS;
  const char* name = nameAt(inChannel ? offset - channel * WL_CHANNEL_STRIDE : offset);
  if (name == nullptr) return (offset % 4 == 0 ? "reserved offset " : "offset ") + hexText(offset);
  return inChannel ? std::string(name) + "[" + std::to_string(channel) + "]" : name;
}

std::string packetName(std::uint32_t opcode) {
  switch (opcode) {
#define WL_NAME(name, structure, value, meaning) \
  case WL_PACKET_##name: return #name;
    WL_PACKETS(WL_NAME)
#undef WL_NAME
    default: return "opcode " + std::to_string(opcode);
  }
}

std::string describePacket(std::span<const std::uint32_t> words) {
  const std::uint32_t opcode = wlHeaderOpcode(words[0]);
  std::string text = packetName(opcode);
#define WL_FIELD(type, field, meaning) \
  text += fieldText(#field, words.subspan(1), offsetof(Fields, field), sizeof(type));
#define WL_FIELDS(name, structure, value, meaning) \
  if (opcode == WL_PACKET_##name) {                \
    using Fields = structure;                      \
    WL_##name##_FIELDS(WL_FIELD)                   \
  }
  WL_PACKETS(WL_FIELDS)
#undef WL_FIELDS
#undef WL_FIELD
  return text;
}

}  // namespace warploom
