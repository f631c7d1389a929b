#pragma once

#include <cstdint>
#include <vector>

#include "tlm/config/config.hpp"

namespace warploom {

// The bytes of a cache's lines, by their place in its TagArray. A place takes host memory when it
// is first used: a large chip has hundreds of caches, and a short run fills few of them.
class LineData {
 public:
  explicit LineData(const CacheConfig& shape)
      : lineBytes_(shape.lineBytes), places_(shape.bytes / shape.lineBytes) {}

  std::uint8_t* at(unsigned place) {
    if (lines_.empty() || lines_[place] == nullptr) [[unlikely]]
      back(place);
    return lines_[place];
  }

 private:
  static constexpr unsigned kLinesPerSlab = 16;

  void back(unsigned place) {
    lines_.resize(places_);
    const unsigned inSlab = backed_++ % kLinesPerSlab;
    if (inSlab == 0) slabs_.emplace_back(std::size_t{kLinesPerSlab} * lineBytes_);
    lines_[place] = &slabs_.back()[std::size_t{inSlab} * lineBytes_];
  }

  std::vector<std::uint8_t*> lines_;
  std::vector<std::vector<std::uint8_t>> slabs_;
  unsigned lineBytes_;
  unsigned places_;
  unsigned backed_ = 0;
};

}  // namespace warploom
