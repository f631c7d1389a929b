// The tiles' lists in the frame's scratch memory. Vertices grow up from its start, each written
// once. Lists grow down from its end, in segments whose first entry links to the next. A place
// counts words from the start.
#pragma once

#include <vector>

#include "tlm/base/cycle.hpp"
#include "tlm/graphics/primitives.hpp"
#include "tlm/graphics/shape.hpp"

namespace warploom::graphics {

struct BinEntry {
  std::uint32_t draw = 0;  // in a link, the place of the next segment
  Corners vertices{};      // their places
};

inline constexpr unsigned kEntryWords = sizeof(BinEntry) / 4;
// Long enough to cover the latency of the link, and no power of two, so that the lists start in
// every partition.
inline constexpr unsigned kSegmentWords = 11 * 64;
inline constexpr unsigned kSegmentEntries = kSegmentWords / kEntryWords - 1;

inline std::uint64_t addressOf(const WlRenderPacket& frame, std::uint32_t place) {
  return frame.scratch + std::uint64_t{4} * place;
}

// What the chip itself keeps of each list.
struct BinDirectory {
  struct List {
    std::uint32_t first = 0;  // places of segments
    std::uint32_t last = 0;
    std::uint32_t entries = 0;
    std::uint32_t primitive = 0;  // the latest to be entered, counted from 1
  };

  void reset(const WlRenderPacket& frame, unsigned tileSize) {
    screen = {0, 0, static_cast<int>(frame.width), static_cast<int>(frame.height)};
    side = static_cast<int>(tileSize);
    columns = divideRoundingUp(screen.right, side);
    lists.assign(static_cast<std::size_t>(columns) * divideRoundingUp(screen.top, side), {});
  }
  List& listAt(int x, int y) { return lists[y / side * columns + x / side]; }
  [[nodiscard]] Rectangle tile(int number) const {
    return Rectangle::square(number % columns * side, number / columns * side, side) & screen;
  }

  Rectangle screen;
  int side = 0;
  int columns = 0;
  std::vector<List> lists;  // row by row
};

// From the binner to the tile reader, once the lists are in memory.
struct Binned {
  static constexpr unsigned kQueue = 1;
  const BinDirectory* directory = nullptr;
};

}  // namespace warploom::graphics
