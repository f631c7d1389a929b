#pragma once

#include <cstdint>

namespace warploom {

// The unit need not be a power of two.
constexpr std::uint64_t roundUp(std::uint64_t value, std::uint64_t unit) {
  return (value + unit - 1) / unit * unit;
}

}  // namespace warploom
