#pragma once

#include <span>
#include <vector>

#include "toolchain/codegen/bundles.hpp"

namespace warploom::toolchain::ir {

// By value: its only definition, where that is cheap to repeat. Points into the blocks.
std::vector<const Instruction*> findRematerialisable(const Function& function);

// Takes the victims out of registers. Each instruction that names one gets a new, short-lived
// value instead. In between, a word lives in local memory, or nowhere if it can be fetched again,
// and a predicate lives in a word. Returns the new short-lived values.
std::vector<Value> spill(Function& function, const Bundles& bundles,
                         std::span<const unsigned> victims, Position positions);

}  // namespace warploom::toolchain::ir
