// Runs a front end's IR on the host, one thread at a time, with arithmetic of its own.
#pragma once

#include <cstdint>
#include <vector>

#include "toolchain/ir/function.hpp"

namespace warploom::test {

struct ReferenceMemory {
  std::uint32_t globalStart = 0;
  std::vector<std::uint32_t> global;
  std::vector<std::uint32_t> shared;
};

// Knows the instructions that randomProgram writes.
void runThread(const toolchain::ir::Function& function, unsigned thread, ReferenceMemory& memory);

}  // namespace warploom::test
