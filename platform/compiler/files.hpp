// Whole files. Failures throw Error.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace warploom::compiler {

void requireFile(const std::filesystem::path& path);
// It must be a file, and another than the output.
void checkInput(const std::filesystem::path& file, const std::filesystem::path& output);
std::string readFile(const std::filesystem::path& path);
void writeFile(const std::filesystem::path& path, std::string_view contents);

}  // namespace warploom::compiler
