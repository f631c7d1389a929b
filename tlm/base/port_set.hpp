#pragma once

#include <bit>
#include <boost/container/small_vector.hpp>
#include <cstdint>

namespace warploom {

// Those of a unit's ports that have work, so that its tick need not look at the others.
class PortSet {
 public:
  explicit PortSet(unsigned ports) : words_((ports + kWordBits - 1) / kWordBits) {}

  void add(unsigned port) { words_[port / kWordBits] |= std::uint64_t{1} << port % kWordBits; }
  void remove(unsigned port) {
    words_[port / kWordBits] &= ~(std::uint64_t{1} << port % kWordBits);
  }

  [[nodiscard]] bool isEmpty() const {
    std::uint64_t any = 0;
    for (const std::uint64_t word : words_) any |= word;
    return any == 0;
  }

  // The next one in a circle, which may be `port` itself. The set is not empty.
  [[nodiscard]] unsigned after(unsigned port) const {
    unsigned word = port / kWordBits;
    std::uint64_t later = words_[word] & ~std::uint64_t{1} << port % kWordBits;
    while (later == 0) {
      word = word + 1 == words_.size() ? 0 : word + 1;
      later = words_[word];
    }
    return word * kWordBits + std::countr_zero(later);
  }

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

  boost::container::small_vector<std::uint64_t, 2> words_;
};

}  // namespace warploom
