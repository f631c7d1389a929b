#include "tlm/frontend/packet_decoder.hpp"

#include <cstring>
#include <type_traits>

#include "tlm/base/cycle.hpp"

namespace warploom {
namespace {

using Words = std::span<const std::uint32_t>;

bool isValid(const WlCopyPacket& copy) {
  return copy.toSpace <= WL_SPACE_BUS && copy.fromSpace <= WL_SPACE_BUS;
}
bool isValid(const WlInvalidatePacket& invalidate) {
  constexpr unsigned kAll = WL_INVALIDATE_TLBS | WL_INVALIDATE_INSTRUCTIONS | WL_INVALIDATE_DATA;
  return (invalidate.caches & ~kAll) == 0;
}
bool isValid(const auto& /*fields*/) {
  return true;
}

std::optional<Packet> assemble(const auto& fields, Words rest) {
  if (!rest.empty() || !isValid(fields)) return std::nullopt;
  return fields;
}

std::optional<Packet> assemble(const WlLaunchPacket& fields, Words rest) {
  if (fields.parameterBytes > WL_MAX_PARAMETER_BYTES ||
      rest.size() != divideRoundingUp<std::uint64_t>(fields.parameterBytes, 4)) {
    return std::nullopt;
  }
  const auto* parameters = reinterpret_cast<const std::uint8_t*>(rest.data());
  return isa::Launch{.grid = {fields.gridX, fields.gridY, fields.gridZ},
                     .block = {fields.blockX, fields.blockY, fields.blockZ},
                     .codeAddress = fields.code,
                     .codeWords = fields.codeWords,
                     .registersPerThread = fields.registers,
                     .sharedBytes = fields.sharedBytes,
                     .dynamicSharedBytes = fields.dynamicSharedBytes,
                     .parameters = {parameters, parameters + fields.parameterBytes},
                     .localAddress = fields.local,
                     .localBytesPerThread = fields.localBytes,
                     .constantsAddress = fields.constants,
                     .constantsBytes = fields.constantsBytes,
                     .globalsAddress = fields.globals};
}

template <class Fields>
std::optional<Packet> decode(Words words) {
  static_assert(std::has_unique_object_representations_v<Fields>, "a packet has no padding");
  if (words.size_bytes() < sizeof(Fields)) return std::nullopt;
  Fields fields{};
  std::memcpy(&fields, words.data(), sizeof fields);
  return assemble(fields, words.subspan(sizeof fields / 4));
}

}  // namespace

std::optional<Packet> decodePacket(std::uint32_t opcode, Words words) {
  switch (opcode) {
#define WL_DECODE(name, structure, value, meaning) \
  case WL_PACKET_##name: return decode<structure>(words);
    WL_PACKETS(WL_DECODE)
#undef WL_DECODE
    default: return std::nullopt;
  }
}

}  // namespace warploom
