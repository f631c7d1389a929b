#include "platform/cuda/range_allocator.hpp"

#include <algorithm>

namespace warploom::cuda {

RangeAllocator::RangeAllocator(std::uint64_t start, std::uint64_t bytes)
    : start_(start), bytes_(bytes), gaps_{{start, start + bytes}} {}

std::optional<std::uint64_t> RangeAllocator::take(std::uint64_t bytes) {
  const auto gap = std::ranges::find_if(
      gaps_, [&](const auto& range) { return range.second - range.first >= bytes; });
  if (gap == gaps_.end()) return std::nullopt;
  const auto [start, end] = *gap;
  gaps_.erase(gap);
  if (start + bytes < end) gaps_[start + bytes] = end;
  return start;
}

void RangeAllocator::giveBack(std::uint64_t address, std::uint64_t bytes) {
  std::uint64_t end = address + bytes;
  if (const auto following = gaps_.extract(end)) end = following.mapped();
  const auto next = gaps_.lower_bound(address);
  if (next != gaps_.begin() && std::prev(next)->second == address) address = std::prev(next)->first;
  gaps_[address] = end;
}

bool RangeAllocator::isUnused() const {
  return gaps_.size() == 1 && gaps_.begin()->second - gaps_.begin()->first == bytes_;
}

}  // namespace warploom::cuda
