#pragma once

#include "platform/report/run_options.hpp"

namespace warploom::cli {

// Throws unless each output can be written, and is neither another output nor the program.
void checkOutputs(const report::RunOptions& options, const std::filesystem::path& program,
                  const std::filesystem::path& log = {});

}  // namespace warploom::cli
