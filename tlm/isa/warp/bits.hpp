#pragma once

#include <bit>
#include <cstdint>

namespace warploom::isa {

constexpr std::uint64_t bit(unsigned index) {
  return std::uint64_t{1} << index;
}

constexpr unsigned lowestBit(std::uint64_t mask) {
  return std::countr_zero(mask);
}

// Without a population-count instruction in the baseline, std::popcount is a library call.
constexpr unsigned countBits(std::uint64_t mask) {
  mask -= (mask >> 1) & 0x5555'5555'5555'5555;
  mask = (mask & 0x3333'3333'3333'3333) + ((mask >> 2) & 0x3333'3333'3333'3333);
  return (((mask + (mask >> 4)) & 0x0f0f'0f0f'0f0f'0f0f) * 0x0101'0101'0101'0101) >> 56;
}

// The indices of a mask's set bits, for a range-based for.
class BitsOf {
 public:
  constexpr explicit BitsOf(std::uint64_t mask) : mask_(mask) {}

  [[nodiscard]] constexpr BitsOf begin() const { return *this; }
  [[nodiscard]] static constexpr BitsOf end() { return BitsOf(0); }
  constexpr unsigned operator*() const { return lowestBit(mask_); }
  constexpr void operator++() { mask_ &= mask_ - 1; }
  constexpr bool operator==(const BitsOf&) const = default;

 private:
  std::uint64_t mask_;
};

}  // namespace warploom::isa
