#include "io/input_file.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <cerrno>
#include <cstring>
#include <fstream>

namespace warploom::io {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuse(const fs::path& path, std::string_view cause) {
  throw Error(fmt::format("cannot read {}: {}", path.string(), cause));
}

void requireWithin(const fs::path& path, std::uint64_t size, std::uint64_t limit) {
  if (size <= limit) return;
  const bool isLarge = limit >= kGiB;
  refuse(path, fmt::format("it is larger than {} {}", limit / (isLarge ? kGiB : kMiB),
                           isLarge ? "GiB" : "MiB"));
}

}  // namespace

std::uint64_t requirePlainFile(const fs::path& path, std::uint64_t limit) {
  if (access(path.c_str(), R_OK) != 0) refuse(path, std::strerror(errno));
  std::error_code error;
  if (fs::is_directory(path, error)) refuse(path, "it is a folder");
  const std::uint64_t size = fs::file_size(path, error);
  if (error) refuse(path, "it is not a plain file");
  requireWithin(path, size, limit);
  return size;
}

std::string readFile(const fs::path& path, std::uint64_t limit) try {
  std::string contents;
  if (std::error_code absent; !fs::is_other(path, absent))
    contents.reserve(requirePlainFile(path, limit));
  std::ifstream file(path, std::ios::binary);
  std::array<char, 16384> piece;
  while (file.read(piece.data(), piece.size()).gcount() > 0) {
    requireWithin(path, contents.size() + file.gcount(), limit);
    contents.append(piece.data(), file.gcount());
  }
  if (!file.eof()) refuse(path, std::strerror(errno));
  return contents;
} catch (const std::bad_alloc&) {
  refuse(path, "it does not fit in memory");
}

std::string extensionOf(const std::filesystem::path& path) {
  return boost::to_lower_copy(path.extension().string(), std::locale::classic());
}

std::string plainText(std::string text, std::string_view origin) {
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
    throw Error(fmt::format("{}:1: the file is in UTF-16; save it as UTF-8", origin));
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
  if (text.find('\r') == std::string::npos) return text;
  boost::replace_all(text, "\r\n", "\n");
  std::ranges::replace(text, '\r', '\n');
  return text;
}

std::string readText(const fs::path& path, std::uint64_t limit) {
  return plainText(readFile(path, limit), path.native());
}

}  // namespace warploom::io
