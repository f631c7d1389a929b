#pragma once

#include <filesystem>

namespace warploom::io {

// TMPDIR, or else /tmp.
std::filesystem::path folderForTemporaries();

// A private directory that goes, with all in it, when this object does. Throws Error.
class TemporaryDirectory {
 public:
  TemporaryDirectory();
  ~TemporaryDirectory();
  TemporaryDirectory(const TemporaryDirectory&) = delete;
  TemporaryDirectory& operator=(const TemporaryDirectory&) = delete;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace warploom::io
