#pragma once

#include <driver_types.h>

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "platform/cuda/memory.hpp"

namespace warploom::cuda {

// An event is a fence, and a word of pinned memory where the GPU writes its time.
class Events {
 public:
  Events(Device& device, Memory& memory) : device_(device), memory_(memory) {}

  cudaEvent_t create(bool timed);
  void destroy(cudaEvent_t handle);
  void destroyAll();

  void record(cudaEvent_t handle);
  // An event that was never recorded counts as reached.
  WlFence fenceOf(cudaEvent_t handle) { return find(handle).fence.value_or(0); }
  // Nothing until both have been reached.
  std::optional<float> millisecondsBetween(cudaEvent_t start, cudaEvent_t end);

 private:
  struct Event {
    std::optional<std::uint64_t> timestamp;  // its address
    std::optional<WlFence> fence{};
  };

  Event& find(cudaEvent_t handle);
  std::uint64_t takeTimestamp();
  std::optional<std::int64_t> nanosecondsAt(cudaEvent_t handle);

  Device& device_;
  Memory& memory_;
  std::map<cudaEvent_t, Event> events_;
  // Kept, as freeing would have to wait for the GPU. A write still queued for an earlier owner
  // precedes any for the next.
  std::vector<std::uint64_t> spareTimestamps_;
  std::uintptr_t nextHandle_ = 0x100;  // never used twice, so a stale handle is always caught
};

}  // namespace warploom::cuda
