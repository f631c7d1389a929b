// Which variables cannot simply be registers.
#pragma once

#include <map>
#include <set>

#include "toolchain/spirv/module.hpp"

namespace warploom::toolchain::spirv {

struct Indexing {
  std::set<Id> indexed;     // with an index that is not a constant
  std::map<Id, Id> tables;  // those of them that only ever hold one constant, and that constant
};

Indexing findIndexing(const Module& module);

}  // namespace warploom::toolchain::spirv
