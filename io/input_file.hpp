// Whole files from the user. Failures throw Error, which names the file.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "io/error.hpp"

namespace warploom::io {

inline constexpr std::uint64_t kMiB = 1 << 20;
inline constexpr std::uint64_t kGiB = 1 << 30;

// With its dot, in small letters: RUN.FST is of the same kind as run.fst.
std::string extensionOf(const std::filesystem::path& path);

// For what is read more than once, or by another program, so that a pipe will not do. Returns the
// size.
std::uint64_t requirePlainFile(const std::filesystem::path& path, std::uint64_t limit = kGiB);

std::string readFile(const std::filesystem::path& path, std::uint64_t limit = kGiB);

// Without a byte-order mark, and with every line ended by \n. UTF-16 is refused.
std::string plainText(std::string text, std::string_view origin);
std::string readText(const std::filesystem::path& path, std::uint64_t limit = kGiB);

}  // namespace warploom::io
