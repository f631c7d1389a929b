// Files that appear whole or not at all. Failures throw std::system_error, which names the path.
#pragma once

#include <filesystem>
#include <functional>
#include <iosfwd>

namespace warploom::report {

// Finds out now what writeWhole() would find out after a long run. It leaves nothing behind.
void checkWritable(const std::filesystem::path& path);

// Writes beside the path, then renames. A device, pipe or link is written through instead.
void writeWhole(const std::filesystem::path& path, const std::function<void(std::ostream&)>& write);

}  // namespace warploom::report
