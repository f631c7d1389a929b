#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace warploom::profile {

// A word for each pixel of a frame, from the lowest row up. Of a large frame it keeps every second
// or third one both ways, so that the page stays small.
struct PixelMap {
  unsigned step = 1;
  unsigned columns = 0;
  unsigned rows = 0;
  std::vector<std::uint32_t> words;

  PixelMap() = default;
  PixelMap(unsigned width, unsigned height, unsigned longestSide)
      : step((std::max({width, height, 1U}) + longestSide - 1) / longestSide),
        columns((width + step - 1) / step),
        rows((height + step - 1) / step),
        words(std::size_t{columns} * rows) {}

  // Null if that pixel is not kept.
  std::uint32_t* find(unsigned x, unsigned y) {
    if (x % step != 0 || y % step != 0 || x / step >= columns || y / step >= rows) return nullptr;
    return &words[std::size_t{y / step} * columns + x / step];
  }
};

}  // namespace warploom::profile
