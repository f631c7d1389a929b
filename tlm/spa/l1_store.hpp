#pragma once

#include <cstdint>
#include <vector>

#include "tlm/memory/byte_mask.hpp"
#include "tlm/memory/line_data.hpp"
#include "tlm/memory/tag_array.hpp"

namespace warploom {

// A bit for each 32 bytes of an aligned block of kBlockBytes.
using SectorMask = std::uint8_t;

// The tags and data of an L1 of one size. Blocks are known by number.
class L1Store {
 public:
  struct Block {
    SectorMask* present = nullptr;  // null if the line is not there
    std::uint8_t* bytes = nullptr;

    [[nodiscard]] SectorMask sectors() const { return present != nullptr ? *present : 0; }
  };

  L1Store(const CacheConfig& shape, const Policies* policies)
      : blockShift_(std::countr_zero(shape.lineBytes / kBlockBytes)),
        tags_(shape, "l1", policies),
        present_(shape.bytes / kBlockBytes),
        data_(shape) {}

  // Only `use` counts for replacement.
  Block use(std::uint64_t block) { return blockAt(tags_.find(block >> blockShift_), block); }
  Block peek(std::uint64_t block) { return blockAt(tags_.peek(block >> blockShift_), block); }

  // Makes room for the line if it is not there.
  Block place(std::uint64_t block) {
    std::optional<unsigned> line = tags_.peek(block >> blockShift_);
    if (!line) {
      line = tags_.insert(block >> blockShift_);
      std::fill_n(&present_[*line << blockShift_], 1U << blockShift_, 0);
    }
    return blockAt(line, block);
  }

  void clear() { tags_.clear(); }

 private:
  Block blockAt(std::optional<unsigned> line, std::uint64_t block) {
    if (!line) return {};
    const unsigned part = block & ((1U << blockShift_) - 1);
    return {&present_[(*line << blockShift_) + part], data_.at(*line) + part * kBlockBytes};
  }

  unsigned blockShift_;  // from a line's number to that of its first block
  TagArray tags_;
  std::vector<SectorMask> present_;
  LineData data_;
};

}  // namespace warploom
