#include "io/output_file.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <fstream>
#include <optional>
#include <string>
#include <system_error>
#include <utility>

namespace warploom::io {
namespace {

namespace fs = std::filesystem;

// The file, or the free name, that the path leads to. /dev/stdout leads through /proc to a file
// that is open already, and must stay the same one.
std::optional<fs::path> replaceableAt(fs::path path) {
  constexpr int kMostLinks = 40;
  std::error_code unknown;
  for (int links = 0; links < kMostLinks && fs::is_symlink(path, unknown); ++links) {
    const fs::path folder = fs::canonical(fs::absolute(path).parent_path(), unknown);
    if (folder.native().starts_with("/proc/")) return std::nullopt;
    path = folder / fs::read_symlink(path, unknown);
  }
  const fs::file_status status = fs::symlink_status(path, unknown);
  return !fs::exists(status) || fs::is_regular_file(status) ? std::optional(path) : std::nullopt;
}

// Removes itself, unless it has been renamed.
struct Draft {
  explicit Draft(const fs::path& target)
      : path(target.string() + "." + std::to_string(getpid()) + ".tmp") {}
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft() { unlink(path.c_str()); }

  fs::path path;
};

bool wrote(const fs::path& path, const std::function<void(std::ostream&)>& write,
           std::ios::openmode mode = std::ios::trunc) {
  std::ofstream stream;
  stream.imbue(std::locale::classic());  // the user's program may have chosen another
  stream.open(path, std::ios::binary | mode);
  if (!stream) return false;
  write(stream);
  stream.close();
  return !stream.fail();
}

}  // namespace

void cannotWrite(const fs::path& path, int error) {
  throw std::system_error(error, std::generic_category(), "cannot write " + path.string());
}

void checkWritable(const fs::path& path) {
  if (std::error_code absent; fs::is_directory(path, absent)) cannotWrite(path, EISDIR);
  const std::optional<fs::path> file = replaceableAt(path);
  // A draft alone would not show that the file is another user's, in a folder such as /tmp.
  if (access(path.c_str(), W_OK) != 0 && (errno != ENOENT || !file)) cannotWrite(path, errno);
  if (!file) return;
  const Draft draft(*file);
  // A full disk may still have room for an empty file.
  if (!wrote(draft.path, [](std::ostream& out) { out << '\n'; })) cannotWrite(path, errno);
}

void writeWhole(const fs::path& path, const std::function<void(std::ostream&)>& write) {
  const std::optional<fs::path> file = replaceableAt(path);
  if (!file) {
    // /dev/stdout may lead to a log, which must keep what it holds.
    if (!wrote(path, write, std::ios::app)) cannotWrite(path, errno);
    return;
  }
  const Draft draft(*file);
  if (!wrote(draft.path, write)) cannotWrite(path, errno);
  std::error_code ignored;
  if (const fs::file_status previous = fs::status(*file, ignored); fs::exists(previous))
    fs::permissions(draft.path, previous.permissions() & fs::perms::all, ignored);
  if (std::rename(draft.path.c_str(), file->c_str()) != 0) cannotWrite(path, errno);
}

void writeWhole(const fs::path& path, std::string_view contents) {
  writeWhole(path, [&](std::ostream& out) { out << contents; });
}

Replacement::Replacement(fs::path path) : path_(std::move(path)), file_(path_), owner_(getpid()) {
  const std::optional<fs::path> file = replaceableAt(path_);
  if (!file) return;
  file_ = *file;
  // The program may change its directory before the end.
  previous_ = fs::absolute(file_).replace_filename('.' + file_.filename().string() + ".previous");
  // One that waits there already has outlived a crash, whose remains must not take its place.
  const bool isWaiting = access(previous_.c_str(), F_OK) == 0;
  const int result =
      isWaiting ? unlink(file_.c_str()) : std::rename(file_.c_str(), previous_.c_str());
  if (result != 0 && errno != ENOENT) cannotWrite(path_, errno);
}

Replacement::~Replacement() {
  if (getpid() == owner_) restore();
}

void Replacement::keep() {
  unlink(std::exchange(previous_, {}).c_str());
}

void Replacement::fail(int error) {
  if (previous_.empty()) cannotWrite(path_, error);
  const fs::path written = absoluteFile();
  const fs::path partial =
      fs::path(written).replace_extension(".partial" + file_.extension().string());
  const bool isSaved = std::rename(written.c_str(), partial.c_str()) == 0;
  restore();
  if (!isSaved) cannotWrite(path_, error);
  throw std::system_error(
      error, std::generic_category(),
      partial.filename().string() + " ends early: cannot write " + path_.string());
}

void Replacement::restore() {
  if (previous_.empty()) return;
  const fs::path written = absoluteFile();
  // With nothing to come back, half a file must still not pass for a whole one.
  if (std::rename(previous_.c_str(), written.c_str()) != 0) unlink(written.c_str());
  previous_.clear();
}

fs::path Replacement::absoluteFile() const {
  return previous_.parent_path() / file_.filename();
}

}  // namespace warploom::io
