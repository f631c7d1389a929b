#pragma once

#include <array>
#include <cstdint>

#include "toolchain/ir/instruction.hpp"

namespace warploom::toolchain::ir {

struct Outcome {
  std::uint64_t bits = 0;
  bool predicate = false;
};

// Runs an arithmetic instruction on the machine's own lanes, so that folding a constant can never
// change a result. `sources` are taken before negate and absolute.
Outcome evaluate(const Instruction& instruction, const std::array<std::uint64_t, 3>& sources);

}  // namespace warploom::toolchain::ir
