#include "tlm/spa/transaction.hpp"

#include <algorithm>

namespace warploom {
namespace {

template <class Bytes>
auto within(Bytes& bytes, const Segment& segment) {
  return [data = bytes.data(), base = segment.address](std::uint64_t address) {
    return data + (address - base);
  };
}

}  // namespace

void writeRequest(const isa::Access& access, const Segment& segment, MemoryRequest& request) {
  using Kind = MemoryRequest::Kind;
  if (access.opcode == isa::Opcode::Ld) {
    request.reset(Kind::Read, segment.address, segment.bytes);
    return;
  }
  const bool isAtomic = access.opcode == isa::Opcode::Atom;
  request.reset(isAtomic ? Kind::Atomic : Kind::Write, segment.address, segment.bytes);
  isa::storeLanes(access, access.data, segment.lanes, within(request.data, segment));

  static constexpr auto kAllEnabled = [] {
    std::array<std::uint32_t, isa::kWidestOperand * isa::kMaxLanes> rows{};
    rows.fill(MemoryRequest::kEnabled * 0x0101'0101U);
    return rows;
  }();
  request.enables.fill(0);
  isa::storeLanes(access, kAllEnabled.data(), segment.lanes, within(request.enables, segment));

  if (isAtomic) {
    request.atomic = access.atomic;
    request.type = access.type;
    isa::storeLanes(access, access.swap, segment.lanes, within(request.swap, segment));
  }
}

void readResponse(const isa::Access& access, const Segment& segment,
                  const MemoryRequest& response) {
  if (access.opcode != isa::Opcode::St)
    isa::loadLanes(access, segment.lanes, within(response.data, segment));
}

unsigned usefulBytes(const isa::Access& access, const Segment& segment) {
  std::array<std::uint64_t, MemoryRequest::kMaxBytes / 64> starts{};
  for (const unsigned lane : isa::BitsOf(segment.lanes)) {
    const std::uint64_t offset = access.address[lane] - segment.address;
    starts[offset / 64] |= isa::bit(offset % 64);
  }
  unsigned words = 0;
  for (const std::uint64_t bits : starts) words += isa::countBits(bits);
  return words * isa::bytesOf(access.type);
}

}  // namespace warploom
