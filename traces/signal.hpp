#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <vector>

namespace warploom {

// A handle on a signal of a Dump. It is false if the module patterns left the signal out, and
// setting such a signal does nothing.
struct Signal {
  static constexpr std::uint32_t kAbsent = std::numeric_limits<std::uint32_t>::max();

  explicit operator bool() const { return index != kAbsent; }

  std::uint32_t index = kAbsent;  // into Dump::signals()
};

struct SignalDeclaration {
  std::string path;  // scopes and name, joined by dots: "gpu.tpc0.sm1.pc"
  unsigned width = 1;
  std::vector<std::string> words;  // of an enumeration: what 0, 1, 2 ... stand for
};

}  // namespace warploom
