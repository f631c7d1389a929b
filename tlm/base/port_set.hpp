#pragma once

#include <bit>
#include <cstdint>
#include <vector>

namespace warploom {

// Those of a unit's ports that have work, so that its tick need not look at the others.
class PortSet {
 public:
  explicit PortSet(unsigned ports) : words_((ports + kWordBits - 1) / kWordBits) {}

  void add(unsigned port) { words_[port / kWordBits] |= std::uint64_t{1} << port % kWordBits; }

  // Calls visit(port) in rising order, and drops the ports for which it returns false. One that is
  // added meanwhile may be left for the next time.
  template <class Visit>
  void keepIf(Visit visit) {
    unsigned first = 0;
    for (std::uint64_t& word : words_) {
      for (std::uint64_t rest = word; rest != 0; rest &= rest - 1) {
        const unsigned bit = std::countr_zero(rest);
        if (!visit(first + bit)) word &= ~(std::uint64_t{1} << bit);
      }
      first += kWordBits;
    }
  }

 private:
  static constexpr unsigned kWordBits = 64;

  std::vector<std::uint64_t> words_;
};

}  // namespace warploom
