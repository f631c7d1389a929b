#include "traces/stream_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <utility>

namespace warploom {
namespace {

constexpr std::size_t kBufferBytes = 64 << 10;

// Returns errno, or 0.
int writeAll(int descriptor, std::string_view text) {
  while (!text.empty()) {
    const ssize_t bytes = write(descriptor, text.data(), text.size());
    if (bytes < 0 && errno != EINTR) return errno;
    if (bytes > 0) text.remove_prefix(bytes);
  }
  return 0;
}

}  // namespace

StreamFile::StreamFile(const std::string& path, std::string ending)
    : replacement_(path), ending_(std::move(ending)) {
  const int start = replacement_.replaces() ? O_TRUNC : O_APPEND;
  descriptor_ = open(replacement_.file().c_str(), O_WRONLY | O_CREAT | start | O_CLOEXEC, 0666);
  if (descriptor_ < 0) replacement_.fail(errno);
}

StreamFile::~StreamFile() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

void StreamFile::endRecord() {
  if (buffer_.size() >= kBufferBytes) flush();
}

void StreamFile::flush() {
  if (error_ == 0) error_ = writeAll(descriptor_, buffer_);
  if (error_ == 0) writtenBefore_ = std::exchange(written_, bytes());
  buffer_.clear();
}

void StreamFile::close() {
  *this << ending_;
  flush();
  if (error_ != 0 && replacement_.replaces()) cutBack();
  if (::close(std::exchange(descriptor_, -1)) != 0 && error_ == 0) error_ = errno;
  if (error_ != 0) replacement_.fail(error_);
  replacement_.keep();
}

// The ending overwrites bytes that the file has already, if there is no room after the last record.
void StreamFile::cutBack() const {
  for (const std::uint64_t end : {written_, writtenBefore_}) {
    const std::string_view ending = end > 0 ? ending_ : std::string_view();
    if (lseek(descriptor_, end, SEEK_SET) >= 0 && writeAll(descriptor_, ending) == 0 &&
        ftruncate(descriptor_, end + ending.size()) == 0) {
      return;
    }
  }
}

}  // namespace warploom
