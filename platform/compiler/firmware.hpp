// C, kernels and shaders to a program for the RISC-V board, by way of GCC.
#pragma once

#include <string>
#include <vector>

namespace warploom::compiler {

struct FirmwareRequest {
  std::vector<std::string> inputs;
  std::string output = "firmware.elf";
  std::vector<std::string> includeFolders;  // these two are for C and kernels alike
  std::vector<std::string> macros;
  std::vector<std::string> gccFlags;
};

// The GPU's code is compiled for the chip that `gpu` and `settings` give. Throws a message for the
// user.
void buildFirmware(const FirmwareRequest& request, const std::string& gpu,
                   const std::vector<std::string>& settings);

}  // namespace warploom::compiler
