// Outputs that a full disk cannot spoil. A link is followed; a device or a pipe is simply written
// to. Failures throw std::system_error, which names the path.
#pragma once

#include <filesystem>
#include <functional>
#include <iosfwd>
#include <string_view>

namespace warploom::io {

[[noreturn]] void cannotWrite(const std::filesystem::path& path, int error);

// Finds out now what writing would find out after a long run. It leaves nothing behind.
void checkWritable(const std::filesystem::path& path);

// Writes beside the path, then renames. The previous file's permissions stay.
void writeWhole(const std::filesystem::path& path, const std::function<void(std::ostream&)>& write);
void writeWhole(const std::filesystem::path& path, std::string_view contents);

// For a file that is written under its own name, to be watched as it grows or because another
// program writes it. The previous file waits under a hidden name. Unless the new one is kept, it
// goes, and the previous one comes back.
class Replacement {
 public:
  explicit Replacement(std::filesystem::path path);
  Replacement(const Replacement&) = delete;
  Replacement& operator=(const Replacement&) = delete;
  ~Replacement();

  // Where to write: the path, with its links followed.
  [[nodiscard]] const std::filesystem::path& file() const { return file_; }
  // A device, a pipe or /dev/stdout is not replaced: what is written adds to what it holds.
  [[nodiscard]] bool replaces() const { return !previous_.empty(); }

  void keep();
  // Renames what was written from run.vcd to run.partial.vcd, brings the previous file back, and
  // throws.
  [[noreturn]] void fail(int error);

 private:
  void restore();
  [[nodiscard]] std::filesystem::path absoluteFile() const;

  std::filesystem::path path_;
  std::filesystem::path file_;
  std::filesystem::path previous_;  // empty once it is settled, and for a device
  int owner_;
};

}  // namespace warploom::io
