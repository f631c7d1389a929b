#pragma once

#include <string>

#include "traces/dump.hpp"
#include "traces/gpu_signals.hpp"

namespace warploom {

// Writes GTKWave's layout for a dump that was made with these options and has been closed: beside
// "run.vcd", the file "run.gtkw" and the folder "run.filters". Returns the path of the former.
// Throws std::runtime_error if they cannot be written.
std::string writeLayout(const GpuSignals& signals, const DumpOptions& options);

}  // namespace warploom
