// Changes to the text of LLVM's IR, between optimisation and the writing of PTX.
#pragma once

#include <string>

namespace warploom::compiler {

std::string editIr(const std::string& ir);

}  // namespace warploom::compiler
