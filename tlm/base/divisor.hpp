#pragma once

#include <bit>
#include <cstdint>

namespace warploom {

// A number that is divided by again and again. Multiplying by its reciprocal is several times as
// fast, and exact for dividends below 2^63.
class Divisor {
 public:
  static constexpr std::uint64_t kDividendLimit = std::uint64_t{1} << 63;

  explicit Divisor(std::uint64_t value = 1)
      : value_(value),
        shift_(std::bit_width(value - 1)),
        reciprocal_(((__uint128_t{kDividendLimit} << shift_) + value - 1) / value) {}

  [[nodiscard]] std::uint64_t value() const { return value_; }

  friend std::uint64_t operator/(std::uint64_t dividend, const Divisor& divisor) {
    const auto high =
        static_cast<std::uint64_t>(__uint128_t{2 * dividend} * divisor.reciprocal_ >> 64);
    return high >> divisor.shift_;
  }
  friend std::uint64_t operator%(std::uint64_t dividend, const Divisor& divisor) {
    return dividend - dividend / divisor * divisor.value_;
  }

 private:
  std::uint64_t value_;
  unsigned shift_;
  std::uint64_t reciprocal_;
};

}  // namespace warploom
