// From what the user called PROGRAM to a file that can be run or read.
#pragma once

#include <filesystem>
#include <string>

namespace warploom::cli {

// The file of that name or else, for a bare name, the first on PATH. Throws if there is none.
std::filesystem::path findProgram(const std::string& name);

bool isCudaSource(const std::filesystem::path& file);

// These compile a .cu file as `warploom cc` would, into the folder, and return the result.
std::filesystem::path buildExecutable(const std::filesystem::path& source,
                                      const std::filesystem::path& folder);
std::filesystem::path buildObject(const std::filesystem::path& source,
                                  const std::filesystem::path& folder);

}  // namespace warploom::cli
