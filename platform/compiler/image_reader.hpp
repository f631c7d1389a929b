#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "firmware/include/warploom/image.h"

namespace warploom::compiler {

struct ImageKernel {
  std::string name;
  WlImageKernel entry;
  std::vector<std::uint64_t> code;
};

// Throws Error if the driver's loader would refuse the file on every chip.
std::vector<ImageKernel> readKernelImage(const std::filesystem::path& file);
std::vector<ImageKernel> kernelsInImage(const std::string& bytes, const std::string& origin);

}  // namespace warploom::compiler
