// Video memory, and the host's memory that the GPU can reach.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "platform/cuda/address_space.hpp"
#include "platform/cuda/device.hpp"
#include "platform/cuda/mirrors.hpp"
#include "platform/cuda/quarantine.hpp"

namespace warploom::cuda {

// The runtime's own data has pages of its own, out of the way of a program's small overruns.
enum class Pool { Video, Pinned, Managed, Registered, RuntimeVideo, RuntimePinned, RuntimeManaged };

enum class Place { Video, Pinned, Managed, Pageable };

constexpr bool isHosts(Place place) {
  return place == Place::Pinned || place == Place::Pageable;
}

// A pointer as each side sees it; 0 for a side that cannot. They differ for registered memory.
struct Location {
  Place place;
  std::uint64_t onDevice = 0;
  std::uint8_t* onHost = nullptr;
  unsigned flags = 0;           // those that it was allocated with
  std::uint64_t bytesLeft = 0;  // from there to the end of its allocation
};

// Like NVIDIA's driver it maps large pages, which small allocations share, to spare the TLBs.
class Memory {
 public:
  static constexpr std::uint64_t kAlignment = 256;

  Memory(Device& device, RangeAllocator addresses);

  // `bytes` is not zero.
  std::uint64_t allocate(Pool pool, std::uint64_t bytes, unsigned flags = 0);
  // Waits for the GPU first. Managed memory may be freed as Pool::Video.
  void release(Pool pool, std::uint64_t address);
  // No wait: work that is queued may still use it, and it is taken back when the GPU is next idle.
  void releaseLater(Pool pool, std::uint64_t address);
  void releaseAll();

  // Maps the pages round this memory of the program's, at an address of the GPU's own.
  void registerHost(void* memory, std::uint64_t bytes, unsigned flags);
  void unregisterHost(const void* memory);

  // Gives an allocation that no work has used yet these contents, then zeros, for all later work.
  void initialise(std::uint64_t address, std::uint64_t bytes,
                  std::span<const std::uint8_t> contents);

  // Both throw if the range starts in the GPU's address space but is not inside one allocation,
  // or lies in another device's video memory. Whatever else another has counts as pageable.
  [[nodiscard]] Location locate(std::uint64_t address, std::uint64_t bytes) const;
  [[nodiscard]] Place placeOf(std::uint64_t address, std::uint64_t bytes) const {
    return locate(address, bytes).place;
  }
  // Of one byte. Whatever is in no allocation counts as pageable.
  [[nodiscard]] Location identify(std::uint64_t address) const;
  [[nodiscard]] std::uint64_t freeVideoBytes();

  Mirrors mirrors;
  std::function<const Memory*(std::uint64_t address)> neighbourAt;  // null unless it is another's

 private:
  struct Mapping {
    Pool pool;
    RangeAllocator room;
    std::uint8_t* onHost = nullptr;
    WlBuffer buffer{};
  };
  struct Allocation {
    std::uint64_t bytes;
    Mapping* mapping;
    unsigned flags = 0;
    bool isReleased = false;
  };
  using Allocations = std::map<std::uint64_t, Allocation>;

  std::uint64_t take(Pool pool, std::uint64_t bytes, unsigned flags);
  void admit(std::uint64_t address, const Allocation& allocation);
  void keepLowestPage();
  void reclaim(bool isRoomNeeded = false);
  [[nodiscard]] std::uint64_t roomFor(Pool pool, std::uint64_t bytes) const;
  [[nodiscard]] const Allocations::value_type* allocationAt(std::uint64_t address) const;
  [[nodiscard]] std::uint64_t toDeviceAddress(std::uint64_t address, std::uint64_t bytes) const;

  Mapping& map(Pool pool, std::uint64_t bytes, void* registered = nullptr);
  void unmap(Mapping& mapping);
  void forget(std::uint64_t address);

  Device& device_;
  RangeAllocator addresses_;
  std::map<std::uint64_t, Mapping> mappings_;
  Allocations allocations_;
  std::vector<std::uint64_t> released_;
  Quarantine quarantine_{device_.supervisor().isChecking()};
  std::map<std::uint64_t, std::uint64_t> registered_;  // from the host's address to the GPU's
};

}  // namespace warploom::cuda
