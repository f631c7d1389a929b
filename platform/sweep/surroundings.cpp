#include "platform/sweep/surroundings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <sstream>

#include "io/messages.hpp"
#include "platform/sweep/digest.hpp"
#include "platform/sweep/processes.hpp"
#include "platform/sweep/sweep_folder.hpp"

namespace warploom::sweep {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMostFiles = 10'000;

bool holds(const fs::path& outer, const fs::path& inner) {
  const fs::path way = fs::weakly_canonical(inner).lexically_relative(fs::weakly_canonical(outer));
  return !way.empty() && *way.begin() != "..";
}

// As in --in=a.txt,b.txt.
std::set<std::string> possiblePaths(const std::string& argument) {
  std::set<std::string> paths{argument, argument.substr(argument.find('=') + 1)};
  std::istringstream list(argument.substr(argument.find('=') + 1));
  for (std::string piece; std::getline(list, piece, ',');) paths.insert(piece);
  paths.erase("");
  return paths;
}

class Survey {
 public:
  Survey(const fs::path& origin, const fs::path& sweepFolder)
      : origin_(origin), sweepFolder_(sweepFolder) {}

  void declare(const fs::path& path) {
    std::error_code error;
    const fs::file_status status = fs::status(origin_ / path, error);
    if (!fs::is_directory(status) && !fs::is_regular_file(status)) {
      throw std::runtime_error(fmt::format("cannot read the input '{}': {}", path.string(),
                                           error ? error.message() : "not a file or folder"));
    }
    add(path, path.is_relative() ? copied_ : needed_);
  }

  void consider(const fs::path& path) {
    std::error_code absent;
    const fs::file_status status = fs::status(origin_ / path, absent);
    if (fs::is_regular_file(status)) {
      // What /proc/self and /dev/stdout name depends on who asks.
      if (holds("/proc", (origin_ / path).parent_path())) return;
      if (path.parent_path() != "/dev") add(path, path.is_relative() ? copied_ : named_);
    } else if (!fs::is_directory(status)) {  // perhaps an output, which needs its folder
      if (path.is_relative() && path.has_parent_path() &&
          fs::is_directory(origin_ / path.parent_path(), absent)) {
        outputFolders_.insert(path.parent_path());
      }
    } else if (path.is_relative() && !holds(origin_ / path, origin_)) {
      add(path, copied_);
    } else if (!folders_.contains(path)) {  // such as "." or "/tmp", which may hold anything
      io::tellWarning(
          fmt::format("the files in '{}' count as inputs only if you declare them", path.string()));
    }
  }

  [[nodiscard]] Surroundings result() const {
    Surroundings surroundings{origin_, {}, known(copied_), known(needed_), known(named_)};
    for (const auto* folders : {&folders_, &outputFolders_}) {
      for (const fs::path& folder : *folders) {
        if (folder.is_relative()) surroundings.folders.push_back(folder);
      }
    }
    return surroundings;
  }

 private:
  using Paths = std::set<fs::path>;

  void add(const fs::path& path, Paths& files) {
    if (fs::is_regular_file(origin_ / path)) {
      files.insert(path);
      return;
    }
    folders_.insert(path);
    const fs::path top = origin_ / path;
    for (fs::recursive_directory_iterator entry(top,
                                                fs::directory_options::follow_directory_symlink);
         entry != fs::recursive_directory_iterator(); ++entry) {
      const fs::path name = path / entry->path().lexically_relative(top);
      if (SweepFolder::owns(entry->path(), sweepFolder_)) {
        entry.disable_recursion_pending();
      } else if (entry->is_regular_file()) {
        files.insert(name);
      } else if (entry->is_directory()) {
        folders_.insert(name);
      }
      if (files.size() + folders_.size() > kMostFiles) {
        throw std::runtime_error(
            fmt::format("the input '{}' holds more than {} files", path.string(), kMostFiles));
      }
    }
  }

  [[nodiscard]] std::vector<KnownFile> known(const Paths& paths) const {
    std::vector<KnownFile> files;
    for (const fs::path& path : paths) {
      files.push_back({path, digestOfFile(origin_ / path)});
      if (files.back().digest.empty()) {
        throw std::runtime_error(fmt::format("cannot read the input '{}'", path.string()));
      }
    }
    return files;
  }

  fs::path origin_;
  fs::path sweepFolder_;
  Paths folders_;
  Paths outputFolders_;
  Paths copied_;
  Paths needed_;
  Paths named_;
};

// ldd's lines are "NAME => PATH (ADDRESS)", or "PATH (ADDRESS)". For a script it has none.
std::vector<fs::path> librariesOf(const fs::path& file, const fs::path& folder) {
  std::vector<fs::path> libraries;
  std::istringstream lines(ask({{"ldd", file}, folder}).output);
  for (std::string line; std::getline(lines, line);) {
    const std::size_t arrow = line.find(" => ");
    const std::size_t first = arrow != std::string::npos ? arrow + 4 : 1;
    const std::size_t last = line.rfind(" (0x");
    if (last == std::string::npos || last <= first) continue;
    const std::string path = line.substr(first, last - first);
    if (path.starts_with("/lib") || path.starts_with("/usr/lib")) continue;
    if (path.ends_with("/libwarploom_cudart.so")) continue;  // `run` puts its own in that place
    if (fs::is_regular_file(folder / path)) libraries.emplace_back(path);
  }
  return libraries;
}

// Named as the origin's own last parts, so that "../here/file" works too.
fs::path workingFolderIn(const fs::path& root, const Surroundings& surroundings) {
  std::ptrdiff_t depth = 0;
  const auto measure = [&](const fs::path& path) {
    const fs::path normal = path.lexically_normal();
    depth = std::max(depth, std::count(normal.begin(), normal.end(), fs::path("..")));
  };
  for (const std::string& folder : surroundings.folders) measure(folder);
  for (const KnownFile& file : surroundings.copied) measure(file.path);
  fs::path tail;
  for (fs::path rest = surroundings.origin; depth-- > 0; rest = rest.parent_path()) {
    const fs::path name = rest.has_filename() ? rest.filename() : "_";
    tail = tail.empty() ? name : name / tail;
  }
  return tail.empty() ? root : root / tail;
}

void removeEmptyFolders(const fs::path& folder) {
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
    if (fs::is_directory(entry.symlink_status(ignored))) removeEmptyFolders(entry.path());
  }
  fs::remove(folder, ignored);
}

}  // namespace

Surroundings surroundingsOf(const Program& program, const fs::path& sweepFolder) {
  Survey survey(program.folder, sweepFolder);
  for (const std::string& input : program.inputs) survey.declare(input);
  for (const std::string& argument : program.arguments) {
    for (const std::string& path : possiblePaths(argument)) survey.consider(path);
  }
  return survey.result();
}

void addCode(Surroundings& surroundings, const fs::path& file) {
  std::vector<fs::path> files = librariesOf(file, surroundings.origin);
  files.push_back(file);
  for (const fs::path& each : files) {
    auto& list = each.is_relative() ? surroundings.copied : surroundings.needed;
    if (std::ranges::count(list, each.string(), &KnownFile::path) != 0) continue;
    list.push_back({each, digestOfFile(surroundings.origin / each)});
    if (list.back().digest.empty()) throw std::runtime_error("cannot read " + each.string());
  }
}

std::string digestOf(const Surroundings& surroundings) {
  std::vector<std::string> words;
  for (const auto* files : {&surroundings.copied, &surroundings.named, &surroundings.needed}) {
    words.push_back(std::to_string(files->size()));
    for (const KnownFile& file : *files) {
      const bool isNeeded = files == &surroundings.needed;
      words.push_back(isNeeded ? fs::path(file.path).filename().string() : file.path);
      words.push_back(file.digest);
    }
  }
  return digestOfWords(words);
}

std::string firstChanged(const std::vector<KnownFile>& files, const fs::path& folder) {
  for (const KnownFile& file : files) {
    if (digestOfFile(folder / file.path) != file.digest) return file.path;
  }
  return "";
}

fs::path furnish(const fs::path& root, const Surroundings& surroundings) {
  fs::path working = workingFolderIn(root, surroundings);
  fs::create_directories(working);
  for (const std::string& folder : surroundings.folders) fs::create_directories(working / folder);
  for (const KnownFile& file : surroundings.copied) {
    fs::create_directories((working / file.path).parent_path());
    fs::copy_file(fs::path(surroundings.origin) / file.path, working / file.path,
                  fs::copy_options::skip_existing);
  }
  return working;
}

void clearAway(const fs::path& root, const Surroundings& surroundings) {
  const fs::path working = workingFolderIn(root, surroundings);
  std::error_code ignored;
  for (const KnownFile& file : surroundings.copied) {
    // The program may have put a link to the user's own files in a copy's way.
    const fs::path copy = working / file.path;
    if (digestOfFile(copy) == file.digest && holds(root, copy)) fs::remove(copy, ignored);
  }
  removeEmptyFolders(root);
}

}  // namespace warploom::sweep
