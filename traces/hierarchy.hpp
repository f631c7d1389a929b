// Signals' paths: which ones exist, and the tree that they make.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "traces/signal.hpp"
#include "traces/wave_writer.hpp"

namespace warploom {

// As DumpOptions::modules describes.
bool matchesModule(std::string pattern, std::string path);

// Opens each scope once, in the order of first mention. Returns the writer's handle for each
// signal.
std::vector<std::uint32_t> declareAll(const std::vector<SignalDeclaration>& signals,
                                      WaveWriter& writer);

}  // namespace warploom
