#pragma once

#include <algorithm>
#include <vector>

#include "tlm/memory/translation.hpp"

namespace warploom {

// Fully associative, with pages of either size; the least recently used makes room.
class Tlb {
 public:
  explicit Tlb(unsigned entries) : capacity_(entries) {}

  // The result is good until the next call.
  const Page* find(std::uint64_t address) {
    const auto hit =
        std::ranges::find_if(pages_, [=](const Page& page) { return page.covers(address); });
    if (hit == pages_.end()) return nullptr;
    const Page page = *hit;
    std::copy_backward(pages_.begin(), hit, hit + 1);
    pages_.front() = page;
    return pages_.data();
  }
  void insert(const Page& page) {
    if (pages_.size() == capacity_) pages_.pop_back();
    pages_.insert(pages_.begin(), page);
  }
  void clear() { pages_.clear(); }
  [[nodiscard]] const std::vector<Page>& pages() const { return pages_; }

 private:
  unsigned capacity_;
  std::vector<Page> pages_;  // most recently used first, so that most searches are short
};

}  // namespace warploom
