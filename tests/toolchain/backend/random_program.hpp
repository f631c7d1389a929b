#pragma once

#include "toolchain/ir/function.hpp"

namespace warploom::test {

// The arguments of a random program are a pointer and two words. Each thread has so many words to
// itself behind the pointer, and as many in shared memory from kScratchOffset.
inline constexpr unsigned kWordsPerThread = 80;
inline constexpr unsigned kScratchOffset = 32;

struct ProgramShape {
  unsigned blocks = 0;
  unsigned stepsPerBlock = 0;  // at most
  unsigned words = 0;          // variables: 4 to 48
  unsigned predicates = 0;     // 1 to 16
};

// Its blocks branch to each other at random, backwards until the thread's fuel runs out. At the
// end it stores its variables.
toolchain::ir::Function randomProgram(unsigned seed, const ProgramShape& shape);

}  // namespace warploom::test
