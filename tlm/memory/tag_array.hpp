#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "tlm/base/divisor.hpp"
#include "tlm/chosen_policy.hpp"
#include "tlm/config/config.hpp"
#include "tlm/policy/replacement.hpp"

namespace warploom {

// Which lines a set-associative cache holds. Lines are known by number, and places count through
// the sets.
class TagArray {
 public:
  // `section` is that of the cache's keys, and `policies` is Config::policies.
  TagArray(const CacheConfig& shape, std::string_view section, const Policies* policies);

  // A hit counts as a use.
  std::optional<unsigned> find(std::uint64_t line) {
    if (lines_.empty()) return std::nullopt;
    const unsigned set = line % sets_;
    for (unsigned way = 0; way < ways_; ++way) {
      if (lines_[set * ways_ + way] != line) continue;
      replacement_([&](policy::Replacement& replacement) { replacement.used(set, way); });
      return set * ways_ + way;
    }
    return std::nullopt;
  }

  // Not a use.
  [[nodiscard]] std::optional<unsigned> peek(std::uint64_t line) const {
    if (lines_.empty()) return std::nullopt;
    const unsigned first = line % sets_ * ways_;
    for (unsigned place = first; place < first + ways_; ++place) {
      if (lines_[place] == line) return place;
    }
    return std::nullopt;
  }

  unsigned insert(std::uint64_t line);

  void clear() { lines_.clear(); }

 private:
  static constexpr std::uint64_t kEmpty = ~std::uint64_t{0};

  unsigned wayToFill(unsigned set);

  Divisor sets_;
  unsigned ways_;
  std::vector<std::uint64_t> lines_;  // empty while all places are
  ChosenPolicy<policy::Replacement> replacement_;
};

}  // namespace warploom
