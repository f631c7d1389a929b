#include "platform/scene/files.hpp"

#include <algorithm>
#include <charconv>

#include "io/input_file.hpp"
#include "platform/scene/error.hpp"

namespace warploom::scene {

namespace fs = std::filesystem;

void noteFile(const fs::path& path, std::vector<fs::path>& files) {
  std::error_code error;
  fs::path whole = fs::canonical(path, error);
  if (error) throw SceneError("cannot read " + path.string() + ": " + error.message());
  if (std::ranges::find(files, whole) == files.end()) files.push_back(std::move(whole));
}

std::string readFile(const fs::path& path, std::vector<fs::path>& files) {
  io::requirePlainFile(path);
  noteFile(path, files);
  return io::readFile(path);
}

std::string readText(const fs::path& path, std::vector<fs::path>& files) {
  return io::plainText(readFile(path, files), path.native());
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
