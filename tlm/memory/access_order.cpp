#include "tlm/memory/access_order.hpp"

#include <boost/endian/conversion.hpp>

namespace warploom {
namespace {

// The multiplication gathers the lowest bits of eight bytes in the top byte.
std::uint64_t maskOfHalf(const std::uint8_t* enables) {
  std::uint64_t mask = 0;
#pragma GCC unroll 8
  for (unsigned first = 0; first < kBlockBytes / 2; first += 8) {
    const std::uint64_t eight = boost::endian::load_little_u64(&enables[first]);
    mask |= ((eight & 0x0101'0101'0101'0101) * 0x0102'0408'1020'4080 >> 56) << first;
  }
  return mask;
}

ByteMask maskOf(const MemoryRequest::Bytes& enables, unsigned bytes) {
  const ByteMask upper = bytes > kBlockBytes / 2 ? maskOfHalf(&enables[kBlockBytes / 2]) : 0;
  return upper << kBlockBytes / 2 | maskOfHalf(enables.data());
}

}  // namespace

Footprint::Footprint(const MemoryRequest& request, std::uint64_t address)
    : block(address / kBlockBytes), writes(request.kind != MemoryRequest::Kind::Read) {
  const ByteMask all = bytesFrom(0, request.bytes);
  const ByteMask touched = writes ? all & maskOf(request.enables, request.bytes) : all;
  hasGaps = touched != all;
  bytes = touched << address % kBlockBytes;
}

}  // namespace warploom
