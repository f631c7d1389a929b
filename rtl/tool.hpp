#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace warploom::rtl {

// Runs a program from the PATH in a folder, without a shell, and returns all that it printed. If it
// fails, that is in the std::runtime_error.
std::string runTool(std::vector<std::string> command, const std::filesystem::path& folder = "/");

}  // namespace warploom::rtl
