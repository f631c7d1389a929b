#include "toolchain/codegen/occupancy_map.hpp"

#include <algorithm>

namespace warploom::toolchain::ir {
namespace {

// Calls `visit` with the index and the mask of each piece of the range, until it returns false.
bool forEachPiece(const LiveRange& range, auto&& visit) {
  for (const auto [begin, end] : range.segments()) {
    for (Position position = begin; position < end; position = (position | 63) + 1) {
      const unsigned bits = std::min(end - position, 64 - position % 64);
      if (!visit(position / 64, ~std::uint64_t{0} >> (64 - bits) << (position % 64))) return false;
    }
  }
  return true;
}

}  // namespace

bool OccupancyMap::fits(const Bundle& bundle, unsigned first) const {
  for (unsigned word = 0; word < bundle.width && first + word < used(); ++word) {
    const std::vector<std::uint64_t>& row = rows_[first + word];
    const auto isFree = [&](unsigned index, std::uint64_t mask) {
      return (row[index] & mask) == 0;
    };
    if (!forEachPiece(bundle.words[word], isFree)) return false;
  }
  return true;
}

unsigned OccupancyMap::lowestFit(const Bundle& bundle) const {
  unsigned first = 0;
  while (!fits(bundle, first)) first += bundle.width;
  return first;
}

void OccupancyMap::take(const Bundle& bundle, unsigned first) {
  while (used() < first + bundle.width) rows_.emplace_back(rowWords_);
  for (unsigned word = 0; word < bundle.width; ++word) {
    forEachPiece(bundle.words[word], [&](unsigned index, std::uint64_t mask) {
      rows_[first + word][index] |= mask;
      return true;
    });
  }
}

}  // namespace warploom::toolchain::ir
