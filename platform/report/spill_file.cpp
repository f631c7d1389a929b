#include "platform/report/spill_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <system_error>

#include "io/temporary_directory.hpp"

namespace warploom::report {
namespace {

// To write beyond it would end the process with SIGXFSZ.
std::uint64_t fileSizeLimit() {
  rlimit limit{};
  return getrlimit(RLIMIT_FSIZE, &limit) == 0 ? limit.rlim_cur : RLIM_INFINITY;
}

}  // namespace

SpillFile::SpillFile() : folder_(io::folderForTemporaries()), owner_(getpid()) {
  std::string name = folder_ + "/warploom-XXXXXX";
  const int made = mkostemp(name.data(), O_CLOEXEC);
  if (made < 0) fail("make", errno);
  unlink(name.c_str());
  // In the place of a closed standard stream it would take what the program prints.
  descriptor_ = fcntl(made, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  const int error = errno;
  close(made);
  if (descriptor_ < 0) fail("make", error);
}

SpillFile::~SpillFile() {
  close(descriptor_);
}

void SpillFile::write(std::uint64_t offset, std::span<const std::byte> bytes) {
  if (getpid() != owner_) return;
  if (offset + bytes.size() > fileSizeLimit()) fail("write", EFBIG);
  while (!bytes.empty()) {
    const ssize_t done = TEMP_FAILURE_RETRY(
        pwrite(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset)));
    if (done <= 0) fail("write", done < 0 ? errno : EIO);
    offset += done;
    bytes = bytes.subspan(done);
  }
}

void SpillFile::read(std::uint64_t offset, std::span<std::byte> bytes) const {
  while (!bytes.empty()) {
    const ssize_t done = TEMP_FAILURE_RETRY(
        pread(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset)));
    if (done <= 0) fail("read", done < 0 ? errno : EIO);
    offset += done;
    bytes = bytes.subspan(done);
  }
}

void SpillFile::fail(const char* action, int error) const {
  throw std::system_error(error, std::generic_category(),
                          fmt::format("cannot {} a temporary file in {}", action, folder_));
}

}  // namespace warploom::report
