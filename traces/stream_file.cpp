#include "traces/stream_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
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

void cannotWrite(const std::string& path, int error) {
  throw std::system_error(error, std::generic_category(), "cannot write " + path);
}

StreamFile::StreamFile(std::string path, std::string ending)
    : path_(std::move(path)), ending_(std::move(ending)) {
  // Another process may still be writing the old file. A device, pipe or link is written through.
  struct stat old{};
  if (lstat(path_.c_str(), &old) == 0 && S_ISREG(old.st_mode)) unlink(path_.c_str());
  descriptor_ = open(path_.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
  if (descriptor_ < 0) cannotWrite(path_, errno);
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
  if (error_ != 0) cutBack();
  if (::close(std::exchange(descriptor_, -1)) != 0 && error_ == 0) error_ = errno;
  if (error_ != 0) cannotWrite(path_, error_);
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
