#include "platform/report/names.hpp"

#include <boost/core/demangle.hpp>
#include <string_view>

namespace warploom::report {
namespace {

// The parameter list is the last bracket at the outermost level.
std::string_view withoutParameters(std::string_view signature) {
  if (!signature.ends_with(')')) return signature;
  int depth = 0;
  for (std::size_t i = signature.size(); i-- > 0;) {
    if (signature[i] == ')') ++depth;
    if (signature[i] == '(' && --depth == 0) return signature.substr(0, i);
  }
  return signature;
}

}  // namespace

std::string readableName(const std::string& symbol) {
  // The demangler would take a kernel called "f" for the type float.
  if (!symbol.starts_with("_Z")) return symbol;
  const std::string signature = boost::core::demangle(symbol.c_str());
  std::string_view name = withoutParameters(signature);
  for (const std::string_view noise : {"void ", "(anonymous namespace)::"}) {
    if (name.starts_with(noise)) name.remove_prefix(noise.size());
  }
  return std::string(name);
}

}  // namespace warploom::report
