#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

#include "tlm/config/config.hpp"
#include "tlm/memory/tag_array.hpp"

namespace warploom {

// The tags and data of a read-only cache whose lines fill a sector at a time, 64 at most. A line
// gets its place when its first sector arrives. Until then the cache takes no host memory for data.
class SectorCache {
 public:
  // The last two are as for a TagArray.
  SectorCache(const CacheConfig& shape, unsigned sectorBytes, std::string_view section,
              const Policies* policies)
      : lineBytes_(shape.lineBytes),
        sectorBytes_(sectorBytes),
        lines_(shape.bytes / shape.lineBytes),
        tags_(shape, section, policies) {}

  // The bytes of the sector that starts at `address`, or nullptr. A hit on the tag is a use.
  const std::uint8_t* find(std::uint64_t address) {
    const std::optional<unsigned> place = tags_.find(lineOf(address));
    if (!place || (filled_[*place] & sectorBit(address)) == 0) return nullptr;
    return bytesAt(*place, address);
  }

  void fill(std::uint64_t address, const std::uint8_t* sector) {
    if (filled_.empty()) {
      filled_.resize(lines_);
      data_.resize(std::size_t{lines_} * lineBytes_);
    }
    std::optional<unsigned> place = tags_.find(lineOf(address));
    if (!place) {
      place = tags_.insert(lineOf(address));
      filled_[*place] = 0;
    }
    filled_[*place] |= sectorBit(address);
    std::copy_n(sector, sectorBytes_, bytesAt(*place, address));
  }

  void invalidate() {
    if (filled_.empty()) return;
    filled_.clear();
    tags_.clear();
  }

 private:
  [[nodiscard]] std::uint64_t lineOf(std::uint64_t address) const {
    return address >> std::countr_zero(lineBytes_);
  }
  [[nodiscard]] std::uint64_t sectorBit(std::uint64_t address) const {
    return std::uint64_t{1} << ((address & (lineBytes_ - 1)) >> std::countr_zero(sectorBytes_));
  }
  std::uint8_t* bytesAt(unsigned place, std::uint64_t address) {
    return &data_[std::size_t{place} * lineBytes_ + (address & (lineBytes_ - 1))];
  }

  unsigned lineBytes_;
  unsigned sectorBytes_;
  unsigned lines_;
  TagArray tags_;
  std::vector<std::uint64_t> filled_;  // for each place, a bit for each sector; empty if all are
  std::vector<std::uint8_t> data_;
};

}  // namespace warploom
