#include "platform/scene/model/wavefront.hpp"

#include <algorithm>
#include <array>

#include "io/input_file.hpp"

namespace warploom::scene {

bool isWavefront(const std::filesystem::path& file) {
  const std::string extension = io::extensionOf(file);
  return extension == ".obj" || extension == ".mtl";
}

std::string plainWavefront(std::string_view text) {
  constexpr std::string_view kBlanks = " \t";
  // The other statements have names, which may hold a #.
  constexpr std::array<std::string_view, 6> kOfNumbers{"v", "vt", "vn", "f", "l", "p"};
  std::string plain;
  plain.reserve(text.size() + 1);
  while (!text.empty()) {
    std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    if (!plain.ends_with("\\\n")) {
      line.remove_prefix(std::min(line.find_first_not_of(kBlanks), line.size()));
      if (std::ranges::count(kOfNumbers, line.substr(0, line.find_first_of(kBlanks))) != 0)
        line = line.substr(0, line.find('#'));
    }
    plain.append(line) += '\n';
  }
  return plain;
}

}  // namespace warploom::scene
