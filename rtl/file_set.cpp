#include "rtl/file_set.hpp"

#include <algorithm>
#include <cctype>
#include <sstream>
#include <stdexcept>

#include "io/input_file.hpp"
#include "io/output_file.hpp"

namespace warploom::rtl {
namespace {

namespace fs = std::filesystem;

constexpr const char* kList = "sources.f";

// Verilator would take anything else for an option, or look outside the folder.
bool isPlainName(const std::string& name) {
  const auto isWordLetter = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  return isWordLetter(name.front()) &&
         std::ranges::all_of(name, [&](char c) { return isWordLetter(c) || c == '.' || c == '-'; });
}

}  // namespace

std::vector<std::string> sourceNames(const FileSet& rtl) {
  std::vector<std::string> names;
  std::istringstream lines(rtl.at(kList));
  for (std::string line; std::getline(lines, line);) {
    std::istringstream words(line.substr(0, std::min(line.find("//"), line.find('#'))));
    for (std::string name; words >> name;) names.push_back(name);
  }
  return names;
}

FileSet readRtl(const fs::path& folder) {
  const fs::path list = folder / kList;
  FileSet files{{kList, io::readText(list)}};
  for (const std::string& name : sourceNames(files)) {
    if (!isPlainName(name)) {
      throw std::runtime_error(list.string() + ": '" + name +
                               "' is not the plain name of a file in that folder");
    }
    files[name] = io::readText(folder / name);
  }
  if (files.size() == 1) throw std::runtime_error(list.string() + " names no file");
  for (const fs::path& path : fs::directory_iterator(folder)) {
    if (path.extension() == ".svh" || path.extension() == ".vh")
      files[path.filename()] = io::readText(path);
  }
  return files;
}

FileSet readTree(const fs::path& folder) {
  FileSet files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file())
      files[entry.path().lexically_relative(folder)] = io::readFile(entry);
  }
  return files;
}

void writeTree(const FileSet& files, const fs::path& folder) {
  for (const auto& [name, contents] : files) {
    const fs::path path = folder / name;
    fs::create_directories(path.parent_path());
    io::writeWhole(path, contents);
  }
}

}  // namespace warploom::rtl
