// A nameless file in TMPDIR, which goes with the process however that ends. Failures throw
// std::system_error, which names the folder.
#pragma once

#include <sys/types.h>

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

namespace warploom::report {

class SpillFile {
 public:
  SpillFile();
  SpillFile(const SpillFile&) = delete;
  SpillFile& operator=(const SpillFile&) = delete;
  ~SpillFile();

  // Does nothing in a forked child, which shares its parent's file.
  void write(std::uint64_t offset, std::span<const std::byte> bytes);
  void read(std::uint64_t offset, std::span<std::byte> bytes) const;

 private:
  [[noreturn]] void fail(const char* action, int error) const;

  std::string folder_;
  pid_t owner_;
  int descriptor_ = -1;
};

}  // namespace warploom::report
