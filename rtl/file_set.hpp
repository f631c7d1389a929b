#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace warploom::rtl {

// Contents by relative path. They are read once, so that what is built is what was hashed.
// Failures throw std::runtime_error.
using FileSet = std::map<std::string, std::string>;

// sources.f, the files that it names, and the headers (.svh, .vh) beside them.
FileSet readRtl(const std::filesystem::path& folder);
// What its sources.f names, in order.
std::vector<std::string> sourceNames(const FileSet& rtl);

FileSet readTree(const std::filesystem::path& folder);
void writeTree(const FileSet& files, const std::filesystem::path& folder);

}  // namespace warploom::rtl
