#pragma once

#include <cstdint>
#include <iterator>
#include <random>

namespace warploom::test {

// The standard fixes this engine's numbers, but not what its distributions make of them. Roll once
// in a statement: C++ leaves the order of a call's arguments to the compiler.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : engine_(seed) {}

  std::uint64_t bits() { return engine_(); }
  unsigned below(std::size_t limit) { return static_cast<unsigned>(engine_() % limit); }
  unsigned between(unsigned low, unsigned high) { return low + below(high - low + 1); }
  bool oneIn(unsigned count) { return below(count) == 0; }
  const auto& among(const auto& choices) { return choices[below(std::size(choices))]; }

  // One of the choices, as likely as `weightOf` says.
  const auto& weighted(const auto& choices, const auto& weightOf) {
    unsigned total = 0;
    for (const auto& choice : choices) total += weightOf(choice);
    auto choice = std::begin(choices);
    for (unsigned rest = below(total); rest >= weightOf(*choice); ++choice) {
      rest -= weightOf(*choice);
    }
    return *choice;
  }

  // Often small, or next to a power of two.
  std::uint64_t integer(unsigned width) {
    const std::uint64_t power = std::uint64_t{1} << below(width);
    const std::uint64_t any = bits();
    switch (below(8)) {
      case 0: return any % 9 - 4;
      case 1: return power - any % 2;
      case 2: return 0 - power;
      case 3: return (std::uint64_t{1} << (width - 1)) - any % 2;
      case 4: return any % power;
      case 5: return 0 - any % power;
      default: return any;
    }
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace warploom::test
