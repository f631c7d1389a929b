#pragma once

#include <cstdint>
#include <deque>
#include <span>
#include <vector>

#include "tlm/memory/address_map.hpp"
#include "tlm/memory/byte_mask.hpp"
#include "tlm/memory/tag_array.hpp"

namespace warploom {

// The tags and data of one partition's L2. It takes physical addresses and tags local ones, so
// that all sets are used. It takes host memory only for places that have held a line.
class L2Store {
 public:
  struct Block : PartialBlock {
    ByteMask dirty = 0;
    std::uint64_t address = 0;
  };

  explicit L2Store(const Config& config)
      : map_(config),
        sets_(config.l2.bytes / config.l2.lineBytes / config.l2.ways),
        lineShift_(std::countr_zero(config.l2.lineBytes)),
        blocksPerLine_(config.l2.lineBytes / kBlockBytes),
        capacity_(config.l2.bytes / kBlockBytes),
        tags_(config.l2, "l2", config.policies.get()) {}

  // Null if the line is not there. Only `use` counts for replacement.
  Block* use(std::uint64_t address) { return blockAt(tags_.find(lineOf(address)), address); }
  Block* peek(std::uint64_t address) { return blockAt(tags_.peek(lineOf(address)), address); }

  // For a line that is not there. Calls writeBack(block) for each dirty block that makes room.
  template <class WriteBack>
  Block& place(std::uint64_t address, WriteBack writeBack) {
    blocks_.resize(capacity_);
    const unsigned index = tags_.insert(lineOf(address));
    const auto line =
        std::span(blocks_).subspan(std::size_t{index} * blocksPerLine_, blocksPerLine_);
    if (line.front() == nullptr) {
      for (Block*& block : line) block = &storage_.emplace_back();
    }
    release(line, writeBack);
    return *blockAt(index, address);
  }

  template <class WriteBack>
  void clear(WriteBack writeBack) {
    release(blocks_, writeBack);
    tags_.clear();
  }

 private:
  [[nodiscard]] std::uint64_t lineOf(std::uint64_t address) const {
    return map_.inOrderOfSets(map_.localOf(address) >> lineShift_, sets_);
  }

  Block* blockAt(std::optional<unsigned> index, std::uint64_t address) {
    if (!index) return nullptr;
    const unsigned part =
        blocksPerLine_ == 1 ? 0 : map_.localOf(address) / kBlockBytes % blocksPerLine_;
    Block& block = *blocks_[std::size_t{*index} * blocksPerLine_ + part];
    block.address = address - address % kBlockBytes;
    return &block;
  }

  template <class WriteBack>
  static void release(std::span<Block*> blocks, WriteBack writeBack) {
    for (Block* block : blocks) {
      if (block == nullptr) continue;
      if (block->dirty != 0) writeBack(*block);
      block->known = block->dirty = 0;
    }
  }

  AddressMap map_;
  Divisor sets_;
  unsigned lineShift_;
  unsigned blocksPerLine_;
  unsigned capacity_;  // blocks
  TagArray tags_;
  std::vector<Block*> blocks_;  // for each place
  std::deque<Block> storage_;
};

}  // namespace warploom
