#include "tlm/spa/transaction.hpp"

#include <algorithm>

namespace warploom {
namespace {

constexpr auto kAllEnabled = [] {
  std::array<std::uint32_t, isa::kWidestOperand * isa::kMaxLanes> rows{};
  rows.fill(MemoryRequest::kEnabled * 0x0101'0101U);
  return rows;
}();

template <class Bytes>
auto within(Bytes& bytes, const Segment& segment) {
  return [data = bytes.data(), base = segment.address](std::uint64_t address) {
    return data + (address - base);
  };
}

bool isRowOfWords(const isa::Access& access, const Segment& segment) {
  return segment.isDense && isa::bytesOf(access.type) == 4;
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
  const unsigned lane = isa::lowestBit(segment.lanes);
  const std::uint64_t first = access.address[lane] - segment.address;
  if (isRowOfWords(access, segment)) {
    std::memcpy(&request.data[first], access.data + lane, segment.usefulBytes);
  } else {
    isa::storeLanes(access, access.data, segment.lanes, within(request.data, segment));
  }

  request.enables.fill(0);
  if (segment.isDense) {
    std::fill_n(&request.enables[first], segment.usefulBytes, MemoryRequest::kEnabled);
  } else {
    isa::storeLanes(access, kAllEnabled.data(), segment.lanes, within(request.enables, segment));
  }

  if (isAtomic) {
    request.atomic = access.atomic;
    request.type = access.type;
    isa::storeLanes(access, access.swap, segment.lanes, within(request.swap, segment));
  }
}

void readResponse(const isa::Access& access, const Segment& segment,
                  const MemoryRequest& response) {
  if (access.opcode != isa::Opcode::St) readSegment(access, segment, response.data.data());
}

void readSegment(const isa::Access& access, const Segment& segment, const std::uint8_t* bytes) {
  if (isRowOfWords(access, segment)) {
    const unsigned lane = isa::lowestBit(segment.lanes);
    std::memcpy(access.result + lane, bytes + (access.address[lane] - segment.address),
                segment.usefulBytes);
    return;
  }
  isa::loadLanes(access, segment.lanes, [bytes, base = segment.address](std::uint64_t address) {
    return bytes + (address - base);
  });
}

}  // namespace warploom
