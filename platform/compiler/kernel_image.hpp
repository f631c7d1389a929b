// PTX to a kernel image (firmware/include/warploom/image.h) for one chip.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tlm/config/config.hpp"

namespace warploom::compiler {

struct KernelImage {
  std::string bytes;
  std::vector<std::string> warnings;
};

// `origin` names the PTX in messages. Throws Error or toolchain::CompileError.
KernelImage makeKernelImage(std::string_view ptx, const std::string& origin, const Config& config);

}  // namespace warploom::compiler
