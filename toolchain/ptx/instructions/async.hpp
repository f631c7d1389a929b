// What the files of asynchronous copies and mbarriers offer each other, the fences and wgmma.
#pragma once

#include "toolchain/ptx/instruction.hpp"

namespace warploom::toolchain::ptx {

// Each handles the instructions that start as its comment says.
void useMbarrier(Instruction& in);        // mbarrier
void arriveAfterCopies(Instruction& in);  // cp.async.mbarrier
void copyBulk(Instruction& in);           // cp.async.bulk and cp.reduce.async.bulk
void prefetchTensorMap(Instruction& in);  // prefetch.tensormap
void fenceProxies(Instruction& in);       // fence.proxy

// For .commit_group and .wait_group; false if it is neither.
bool translateGroups(Instruction& in, isa::Group kind);
// The address in brackets, as a number.
ir::Operand readSharedAddress(Instruction& in, std::size_t operand);
// Takes .L2::cache_hint, and says how many operands that adds.
inline std::size_t takeCacheHint(Instruction& in) {
  return in.take("L2::cache_hint") ? 1 : 0;
}

}  // namespace warploom::toolchain::ptx
