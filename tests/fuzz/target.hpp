// The parsers that libFuzzer is aimed at. docs/robustness.md has the method.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "tlm/config/config.hpp"

namespace warploom::test {

using Inputs = std::vector<std::string>;

struct Target {
  const char* name;
  // Whether the input was accepted. It catches only the exception that stands for a refusal.
  bool (*take)(std::string_view input);
  // Valid inputs to start from.
  Inputs (*seeds)();
};

extern const Target kPtx, kFatBinary, kSpirv, kKernelImage, kElf, kPackets, kGdb;
inline constexpr std::array kTargets{&kPtx, &kFatBinary, &kSpirv, &kKernelImage,
                                     &kElf, &kPackets,   &kGdb};

// A small Tesla, a small Hopper and the mobile chip.
const std::array<Config, 3>& smallChips();
// The PTX in one of the tests' programs.
std::string ptxOfProgram(const std::string& name);

}  // namespace warploom::test
