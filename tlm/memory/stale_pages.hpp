#pragma once

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "tlm/memory/translation.hpp"

namespace warploom {

// Translations that a TLB keeps although the tables have changed, and the first use of one.
class StalePages {
 public:
  void add(const Page& page) { pages_.push_back(page); }
  void clear() { pages_.clear(); }
  [[nodiscard]] bool isEmpty() const { return pages_.empty(); }

  void noteHit(const Page& page, std::uint64_t address) {
    if (!isEmpty() && !use_ && std::ranges::find(pages_, page) != pages_.end()) use_ = address;
  }
  std::optional<std::uint64_t> takeUse() { return std::exchange(use_, std::nullopt); }

 private:
  std::vector<Page> pages_;
  std::optional<std::uint64_t> use_;
};

}  // namespace warploom
