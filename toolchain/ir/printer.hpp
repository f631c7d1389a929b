#pragma once

#include <string>

#include "toolchain/ir/function.hpp"

namespace warploom::toolchain::ir {

// For people: "%7 = iadd %3, -%5". Of the modifiers it shows only the commonest.
std::string print(const Instruction& instruction);
std::string print(const Function& function);

}  // namespace warploom::toolchain::ir
