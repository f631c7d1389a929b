#pragma once

#include "platform/cli/commands.hpp"
#include "platform/report/run_options.hpp"

namespace warploom::cli {

// Throws unless each of the options' outputs and a `further` one can be written, and is neither
// another output, nor the input, nor one of the chip's files.
void checkOutputs(const report::RunOptions& options, const GpuChoice& chip,
                  const report::FileUse& input, const report::FileUse& further = {});

}  // namespace warploom::cli
