#include "platform/scene/files.hpp"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <cstring>
#include <fstream>

#include "platform/scene/error.hpp"

namespace warploom::scene {
namespace {

namespace fs = std::filesystem;

constexpr std::uintmax_t kMaxBytes = std::uintmax_t{1} << 30;

[[noreturn]] void refuse(const fs::path& path, const std::string& cause) {
  throw SceneError(path.string() + ": cannot read it: " + cause);
}

}  // namespace

std::uintmax_t sizeOfFile(const fs::path& path) {
  if (access(path.c_str(), R_OK) != 0) refuse(path, std::strerror(errno));
  std::error_code error;
  if (fs::is_directory(path, error)) refuse(path, "it is a folder");
  const std::uintmax_t size = fs::file_size(path, error);
  if (error) refuse(path, "it is not a plain file");
  return size;
}

void noteFile(const fs::path& path, std::vector<fs::path>& files) {
  std::error_code error;
  fs::path whole = fs::canonical(path, error);
  if (error) refuse(path, error.message());
  if (std::ranges::find(files, whole) == files.end()) files.push_back(std::move(whole));
}

std::string readFile(const fs::path& path, std::vector<fs::path>& files) {
  const std::uintmax_t size = sizeOfFile(path);
  if (size > kMaxBytes) refuse(path, "it is larger than 1 GiB");
  std::string contents(size, '\0');
  std::ifstream file(path, std::ios::binary);
  if (!file.read(contents.data(), static_cast<std::streamsize>(size))) {
    refuse(path, "it ended early");
  }
  noteFile(path, files);
  return contents;
}

std::string plainText(std::string text) {
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  std::erase(text, '\r');
  return text;
}

std::string lowerCase(std::string text) {
  for (char& c : text) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return text;
}

std::string withoutPercents(std::string uri) {
  for (std::size_t i = 0; i + 2 < uri.size(); ++i) {
    unsigned char code = 0;
    const char* end = uri.data() + i + 3;
    if (uri[i] == '%' && std::from_chars(&uri[i + 1], end, code, 16).ptr == end) {
      uri.replace(i, 3, 1, static_cast<char>(code));
    }
  }
  return uri;
}

}  // namespace warploom::scene
