#include "tlm/frontend/cache_checker.hpp"

#include <algorithm>

#include "tlm/frontend/place.hpp"

namespace warploom {

std::optional<std::uint64_t> CacheChecker::use(std::uint64_t address, std::uint64_t bytes,
                                               const Peek& peek) {
  std::optional<std::uint64_t> changed;
  MemoryRequest read;
  for (std::uint64_t offset = 0; offset < bytes; offset += read.bytes) {
    const Place place{address + offset};
    place.aim(read, MemoryRequest::Kind::Read, place.reach(bytes - offset));
    if (!peek(read)) break;
    Line& line = lines_[place.address];
    const unsigned known = std::min(line.bytes, read.bytes);
    const std::uint8_t* old = line.data.data();
    const std::uint8_t* difference = std::mismatch(old, old + known, read.data.data()).first;
    if (difference != old + known && !changed) changed = place.address + (difference - old);
    std::copy_n(read.data.begin(), read.bytes, line.data.begin());
    line.bytes = std::max(line.bytes, read.bytes);
  }
  return changed;
}

}  // namespace warploom
