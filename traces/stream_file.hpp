#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "io/output_file.hpp"

namespace warploom {

// A text file that grows record by record. If the disk fills, it is cut back to a whole record,
// and gives its name back to the file before it. It avoids stdio, whose buffers a forked child
// would write a second time.
class StreamFile {
 public:
  // `ending` follows the last record. Throws std::system_error.
  explicit StreamFile(const std::string& path, std::string ending = "");
  StreamFile(const StreamFile&) = delete;
  StreamFile& operator=(const StreamFile&) = delete;
  ~StreamFile();

  StreamFile& operator<<(std::string_view text) {
    buffer_ += text;
    return *this;
  }
  StreamFile& operator<<(char character) {
    buffer_ += character;
    return *this;
  }
  // The file would be whole if it ended here. flush() says the same, and writes at once.
  void endRecord();
  void flush();

  [[nodiscard]] std::uint64_t bytes() const { return written_ + buffer_.size(); }
  [[nodiscard]] bool hasFailed() const { return error_ != 0; }
  // Throws std::system_error if anything could not be written.
  void close();

 private:
  void cutBack() const;

  io::Replacement replacement_;
  std::string ending_;
  std::string buffer_;
  int descriptor_ = -1;
  int error_ = 0;
  std::uint64_t written_ = 0;
  std::uint64_t writtenBefore_ = 0;  // before the last write that went well
};

}  // namespace warploom
