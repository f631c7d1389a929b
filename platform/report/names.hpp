#pragma once

#include <string>

namespace warploom::report {

// "_Z5scaleIfEvPT_i" becomes "scale<float>"; a name that is not mangled stays as it is.
std::string readableName(const std::string& symbol);

}  // namespace warploom::report
