#pragma once

#include <string>

#include "toolchain/kernel.hpp"

namespace warploom::compiler {

// A kernel or a shader as `warploom disasm` shows it: the title, what it needs, and its code.
std::string listingOf(const std::string& title, const toolchain::Kernel& kernel, bool showsLines);

}  // namespace warploom::compiler
