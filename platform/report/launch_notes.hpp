#pragma once

#include <string>
#include <vector>

namespace warploom::report {

// What the runtime knows of a launch and the GPU does not.
struct LaunchNotes {
  std::string name;                     // as in the PTX, so usually mangled
  unsigned spillBytes = 0;              // per thread
  std::vector<std::string> emulated{};  // what the kernel uses and the chip lacks, such as "fp64"

  auto operator<=>(const LaunchNotes&) const = default;
};

}  // namespace warploom::report
