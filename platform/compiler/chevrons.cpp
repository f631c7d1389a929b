#include "platform/compiler/chevrons.hpp"

#include <set>
#include <sstream>
#include <string_view>

#include "io/input_file.hpp"
#include "io/output_file.hpp"

namespace warploom::compiler {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kSpace = " \t\r\n";
constexpr std::size_t kNone = std::string_view::npos;

// The length of the comment or literal that the text starts with, or 1.
std::size_t lengthOfPiece(std::string_view text) {
  const auto through = [&](std::string_view end) {
    const std::size_t at = text.find(end, 2);
    return at == kNone ? text.size() : at + end.size();
  };
  if (text.starts_with("//")) return through("\n");
  if (text.starts_with("/*")) return through("*/");
  if (text.starts_with("R\"")) {
    return through(")" + std::string(text.substr(2, text.find('(') - 2)) + "\"");
  }
  if (text[0] != '"' && text[0] != '\'') return 1;
  for (std::size_t at = 1; at < text.size() && text[at] != '\n'; at += text[at] == '\\' ? 2 : 1) {
    if (text[at] == text[0]) return at + 1;
  }
  return 1;
}

// The length of three brackets with only space between them, or 0.
std::size_t lengthOfTriple(std::string_view text, char bracket) {
  std::size_t end = 0;
  for (int count = 0; count < 3; ++count) {
    const std::size_t at = count == 0 ? 0 : text.find_first_not_of(kSpace, end);
    if (at == kNone || text[at] != bracket) return 0;
    end = at + 1;
  }
  return end;
}

bool endsWithOperator(std::string_view text) {
  return text.substr(0, text.find_last_not_of(kSpace) + 1).ends_with("operator");
}

bool startsWithArguments(std::string_view text) {
  const std::size_t at = text.find_first_not_of(kSpace);
  return at != kNone && text[at] == '(';
}

std::vector<std::string> quotedIncludesIn(const std::string& source) {
  std::vector<std::string> names;
  std::istringstream lines(source);
  for (std::string line; std::getline(lines, line);) {
    std::istringstream words(line);
    char hash = 0;
    std::string directive;
    std::string name;
    if (words >> hash >> std::ws && hash == '#' && std::getline(words, directive, '"') &&
        directive.starts_with("include") && std::getline(words, name, '"')) {
      names.push_back(name);
    }
  }
  return names;
}

// Empty if there is none, as for a header that the preprocessor will skip.
fs::path findHeader(const std::string& name, const fs::path& includer, const Arguments& flags) {
  std::vector<fs::path> folders = {includer.parent_path()};
  for (const std::string& flag : flags) {
    if (flag.starts_with("-I")) folders.emplace_back(flag.substr(2));
  }
  for (const fs::path& folder : folders) {
    std::error_code absent;
    if (fs::is_regular_file(folder / name, absent)) return folder / name;
  }
  return {};
}

// Nor does clang take `__shared__ alignas(16) int a`. C's spelling may stand anywhere.
std::string withMovableAlignments(std::string source) {
  constexpr std::string_view kKeyword = "alignas";
  for (std::size_t at = 0; at < source.size();
       at += lengthOfPiece(std::string_view(source).substr(at))) {
    if (source.compare(at, kKeyword.size(), kKeyword) != 0 || at == 0 ||
        kSpace.find(source[at - 1]) == kNone) {
      continue;
    }
    const std::string_view before(source.data(), source.find_last_not_of(kSpace, at - 1) + 1);
    if (before.ends_with("__shared__") || before.ends_with("__constant__") ||
        before.ends_with("__device__")) {
      source.replace(at, 1, "_A");
    }
  }
  return source;
}

}  // namespace

std::string withJoinedChevrons(std::string source) {
  const std::string_view text = source;
  bool inLaunch = false;
  for (std::size_t at = 0; at < text.size(); at += lengthOfPiece(text.substr(at))) {
    const char bracket = text[at];
    const bool closes = bracket == '>' && inLaunch;
    if (bracket != '<' && !closes) continue;
    const std::size_t length = lengthOfTriple(text.substr(at), bracket);
    if (length == 0) continue;
    // Templates have three in a row too: operator<< <T>, and A<B<C<int> > >.
    if (closes ? !startsWithArguments(text.substr(at + length))
               : endsWithOperator(text.substr(0, at))) {
      continue;
    }
    std::string joined = source.substr(at, length);
    std::erase(joined, bracket);
    joined.insert(0, 3, bracket);
    joined.copy(&source[at], length);  // in place, as `text` looks at it
    inLaunch = !closes;
  }
  return source;
}

Arguments joinChevrons(const fs::path& source, const Arguments& flags, const fs::path& scratch) {
  Arguments remappings;
  std::set<fs::path> seen;
  for (std::vector<fs::path> files = {source}; !files.empty();) {
    const fs::path file = std::move(files.back());
    files.pop_back();
    if (file.empty() || !seen.insert(fs::canonical(file)).second) continue;
    const std::string text = io::readText(file);
    for (const std::string& name : quotedIncludesIn(text)) {
      files.push_back(findHeader(name, file, flags));
    }
    const std::string joined = withMovableAlignments(withJoinedChevrons(text));
    if (joined == text) continue;
    const fs::path copy = scratch / ("joined-" + std::to_string(seen.size()));
    io::writeWhole(copy, joined);
    remappings.insert(remappings.end(),
                      {"-Xclang", "-remap-file", "-Xclang", file.string() + ";" + copy.string()});
  }
  return remappings;
}

}  // namespace warploom::compiler
