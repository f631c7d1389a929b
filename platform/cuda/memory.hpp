// Video memory and pinned host memory.
#pragma once

#include <cstdint>
#include <map>

#include "platform/cuda/address_space.hpp"
#include "platform/cuda/device.hpp"

namespace warploom::cuda {

// The runtime's own data has pages of its own, out of the way of a program's small overruns.
enum class Pool { Video, Pinned, RuntimeVideo, RuntimePinned };

enum class Place { Video, Pinned, Pageable };

// Like NVIDIA's driver it maps large pages, which small allocations share, to spare the TLBs.
class Memory {
 public:
  static constexpr std::uint64_t kAlignment = 256;

  Memory(Device& device, const Config& config);

  // `bytes` is not zero.
  std::uint64_t allocate(Pool pool, std::uint64_t bytes);
  // Waits for the GPU first.
  void release(Pool pool, std::uint64_t address);
  void releaseAll();

  // Throws if the range starts in the GPU's address space but is not inside one allocation.
  [[nodiscard]] Place placeOf(std::uint64_t address, std::uint64_t bytes) const;
  [[nodiscard]] std::uint64_t freeVideoBytes() const;

 private:
  struct Mapping {
    Pool pool;
    RangeAllocator room;
    WlBuffer buffer{};
  };
  struct Allocation {
    std::uint64_t bytes;
    Mapping* mapping;
  };

  Mapping& map(Pool pool, std::uint64_t bytes);
  void unmap(Mapping& mapping);
  void forget(std::uint64_t address, std::uint64_t bytes);

  Device& device_;
  RangeAllocator addresses_;
  std::map<std::uint64_t, Mapping> mappings_;
  std::map<std::uint64_t, Allocation> allocations_;
};

constexpr std::uint64_t roundUp(std::uint64_t value, std::uint64_t unit) {
  return (value + unit - 1) / unit * unit;
}

}  // namespace warploom::cuda
