#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "traces/dump.hpp"

namespace warploom {

struct Scene;

// What a viewer shows when it opens a dump: the way of the first transaction that an LSU sent,
// or all of the first frame.
struct View {
  struct Group {
    std::string name;
    bool isOpen = true;
    std::vector<const SignalDeclaration*> signals{};  // one at least
  };

  std::vector<Group> groups;
  // In units of SystemC's time resolution.
  std::uint64_t from = 0;
  std::uint64_t until = 0;
  std::uint64_t marker = 0;
};

View chooseView(const Scene& scene, const DumpOptions& options);

}  // namespace warploom
