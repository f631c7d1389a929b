#include "platform/report/output_file.hpp"

#include <unistd.h>

#include <cerrno>
#include <fstream>
#include <string>
#include <system_error>

namespace warploom::report {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(const fs::path& path, int error) {
  throw std::system_error(error, std::generic_category(), "cannot write " + path.string());
}

bool isReplaceable(const fs::path& path) {
  std::error_code absent;
  const fs::file_status status = fs::symlink_status(path, absent);
  return !fs::exists(status) || fs::is_regular_file(status);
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

bool wrote(const fs::path& path, const std::function<void(std::ostream&)>& write) {
  std::ofstream stream(path);
  if (!stream) return false;
  write(stream);
  stream.close();
  return !stream.fail();
}

}  // namespace

void checkWritable(const fs::path& path) {
  std::error_code absent;
  if (fs::is_directory(path, absent)) fail(path, EISDIR);
  if (!isReplaceable(path)) {
    if (access(path.c_str(), W_OK) != 0) fail(path, errno);
    return;
  }
  const Draft draft(path);
  if (!wrote(draft.path, [](std::ostream&) {})) fail(path, errno);
}

void writeWhole(const fs::path& path, const std::function<void(std::ostream&)>& write) {
  if (!isReplaceable(path)) {
    if (!wrote(path, write)) fail(path, errno);
    return;
  }
  const Draft draft(path);
  if (!wrote(draft.path, write) || std::rename(draft.path.c_str(), path.c_str()) != 0) {
    fail(path, errno);
  }
}

}  // namespace warploom::report
