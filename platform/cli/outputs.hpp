#pragma once

#include "platform/report/run_options.hpp"

namespace warploom::cli {

// A file, and what messages call its user.
struct Use {
  const char* user = "";
  std::filesystem::path path{};
};

// Throws unless each of the options' outputs and a `further` one can be written, and is neither
// another output nor the input.
void checkOutputs(const report::RunOptions& options, const Use& input, const Use& further = {});

}  // namespace warploom::cli
