#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace warploom {

// Which lines a set-associative cache holds, with LRU replacement. Lines are known by number, and
// places count through the sets.
class TagArray {
 public:
  TagArray(unsigned sets, unsigned ways) : sets_(sets), ways_(ways), entries_(sets * ways) {}

  // A hit counts as a use.
  std::optional<unsigned> find(std::uint64_t line) {
    for (Entry& entry : setOf(line)) {
      if (entry.line == line) return use(entry);
    }
    return std::nullopt;
  }

  unsigned insert(std::uint64_t line) {
    Entry& victim = *std::ranges::min_element(setOf(line), {}, &Entry::lastUse);
    victim.line = line;
    return use(victim);
  }

  void clear() { std::ranges::fill(entries_, Entry{}); }

 private:
  struct Entry {
    std::uint64_t line = ~std::uint64_t{0};
    std::uint64_t lastUse = 0;
  };

  std::span<Entry> setOf(std::uint64_t line) {
    return std::span(entries_).subspan(line % sets_ * ways_, ways_);
  }

  unsigned use(Entry& entry) {
    entry.lastUse = ++uses_;
    return &entry - entries_.data();
  }

  unsigned sets_;
  unsigned ways_;
  std::vector<Entry> entries_;
  std::uint64_t uses_ = 0;
};

}  // namespace warploom
