#include "tlm/memory/video_memory.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cerrno>
#include <string>
#include <system_error>
#include <systemc>

namespace warploom {
namespace {

// Huge pages spare the host most of its page faults. The lower bound keeps a small program small,
// and the upper one limits what scattered accesses can waste.
constexpr std::uint64_t kHugePagesFrom = 4 << 20;
constexpr std::uint64_t kHugePagesTo = 64 << 20;

std::uint8_t* reserve(std::uint64_t bytes) {
  void* mapping = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (mapping == MAP_FAILED) {
    const std::string cause = std::generic_category().message(errno);
    const std::string message =
        "cannot reserve address space for memory.megabytes = " + std::to_string(bytes >> 20) +
        ": " + cause;
    SC_REPORT_ERROR("/warploom/memory", message.c_str());
  }
  auto* data = static_cast<std::uint8_t*>(mapping);
  if (bytes > kHugePagesFrom)
    madvise(data + kHugePagesFrom, std::min(bytes, kHugePagesTo) - kHugePagesFrom, MADV_HUGEPAGE);
  return data;
}

}  // namespace

VideoMemory::VideoMemory(std::uint64_t bytes) : data_(reserve(bytes)), size_(bytes) {}

VideoMemory::~VideoMemory() {
  munmap(data_, size_);
}

}  // namespace warploom
