// The words of a wide operand need consecutive, aligned registers, so they are allocated together.
#pragma once

#include <optional>
#include <vector>

#include "toolchain/analysis/liveness.hpp"

namespace warploom::toolchain::ir {

struct Bundle {
  unsigned width = 1;
  std::vector<Value> members;
  std::array<LiveRange, kMaxWidth> words;  // where each is taken; members may take turns at one
};

struct Bundles {
  static constexpr unsigned kNone = ~0U;
  struct Seat {
    unsigned bundle = kNone;
    unsigned word = 0;
  };

  std::vector<Bundle> all;
  std::vector<Seat> seats;  // by value
};

// Puts each predicate, or each word, in a bundle. Where two operands want a value in different
// places it adds copies instead and returns nothing: try again with new liveness.
std::optional<Bundles> formBundles(Function& function, const Liveness& liveness, bool predicates);

}  // namespace warploom::toolchain::ir
