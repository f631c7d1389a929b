// Scenes as a sweep's programs. Failures throw std::runtime_error.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "platform/sweep/jobs.hpp"

namespace warploom::sweep {

inline constexpr const char* kFrameFile = "frame.png";

// Whether it can only be meant as a model: a file with an extension, but no source or executable.
bool isModel(const std::filesystem::path& file);

// Completes what prepareJobs() made of a scene, for one choice of its settings. The renderer is
// asked which files it reads with those, and throws what it has against them.
PreparedJob withScene(PreparedJob prepared, const Program& scene,
                      const std::vector<std::string>& settings);

}  // namespace warploom::sweep
