#include "tlm/memory/video_memory.hpp"

#include <sys/mman.h>

#include <cerrno>
#include <string>
#include <system_error>
#include <systemc>

namespace warploom {
namespace {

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
  return static_cast<std::uint8_t*>(mapping);
}

}  // namespace

VideoMemory::VideoMemory(std::uint64_t bytes) : data_(reserve(bytes)), size_(bytes) {}

VideoMemory::~VideoMemory() {
  munmap(data_, size_);
}

}  // namespace warploom
