#include "platform/cuda/address_space.hpp"

#include <sys/mman.h>

#include <algorithm>

#include "firmware/include/warploom/page_table.h"
#include "platform/cuda/error.hpp"

namespace warploom::cuda {
namespace {

constexpr std::uint64_t kGiB = std::uint64_t{1} << 30;
constexpr std::uint64_t kStep = kGiB / 4;
constexpr int kUnbacked = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;

bool reserve(std::uint64_t start, std::uint64_t bytes) {
  void* found = mmap(pointerTo(start), bytes, PROT_NONE, kUnbacked, -1, 0);
  if (found == pointerTo(start)) return true;
  if (found != MAP_FAILED) munmap(found, bytes);
  return false;
}

std::vector<RangeAllocator> divide(std::uint64_t start, std::uint64_t bytes, unsigned parts) {
  const std::uint64_t each = bytes / parts / WL_LARGE_PAGE_BYTES * WL_LARGE_PAGE_BYTES;
  std::vector<RangeAllocator> ranges;
  ranges.reserve(parts);
  for (unsigned part = 0; part < parts; ++part) ranges.emplace_back(start + part * each, each);
  return ranges;
}

}  // namespace

std::vector<RangeAllocator> reserveAddressSpace(const Config& config, unsigned devices) {
  // Fixed places, so that equal runs see equal addresses. Both lie above the shared and local
  // windows.
  const bool narrow = config.features.addressBits == 32;
  const std::uint64_t lowest = narrow ? kStep : 0x2000'0000'0000;
  const std::uint64_t room = narrow ? 4 * kGiB - lowest : 1024 * kGiB;

  // As much as is free: a sanitizer or a fixed-address executable may be in the way.
  for (std::uint64_t bytes = room; bytes >= kStep;
       bytes -= std::max(kStep, narrow ? 0 : bytes / 2)) {
    for (std::uint64_t start = lowest; start + bytes <= lowest + room; start += kStep) {
      if (reserve(start, bytes)) return divide(start, bytes, devices);
    }
  }
  fail(cudaErrorInitializationError,
       "no address space is free for the GPU above {:#x}; is ulimit -v too low?", lowest);
}

bool isHostMemory(std::uint64_t address, std::uint64_t bytes) {
  return msync(pointerTo(address), bytes, MS_ASYNC) == 0;
}

void backWithHostMemory(std::uint64_t address, std::uint64_t bytes) {
  if (mprotect(pointerTo(address), bytes, PROT_READ | PROT_WRITE) != 0) {
    fail(cudaErrorMemoryAllocation, "the host has no {} bytes to pin", bytes);
  }
}

void dropHostMemory(std::uint64_t address, std::uint64_t bytes) {
  madvise(pointerTo(address), bytes, MADV_DONTNEED);
  mprotect(pointerTo(address), bytes, PROT_NONE);
}

}  // namespace warploom::cuda
