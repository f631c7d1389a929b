#pragma once

#include <filesystem>

#include "platform/sweep/study.hpp"

namespace warploom::sweep {

// Reads a study's TOML. The paths in it start from its folder. Throws std::runtime_error, which
// names the file and the line.
Study readStudy(const std::filesystem::path& file);

// Both are TOML, so it goes by their tables. What cannot be parsed is no scene.
bool isSceneFile(const std::filesystem::path& file);

}  // namespace warploom::sweep
