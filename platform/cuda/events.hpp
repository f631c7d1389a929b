#pragma once

#include <driver_types.h>

#include <cstdint>
#include <deque>
#include <map>
#include <optional>

#include "platform/cuda/memory.hpp"
#include "platform/cuda/streams.hpp"

namespace warploom::cuda {

// An event is a mark, and a word of pinned memory where the GPU writes its time.
class Events {
 public:
  Events(Device& device, Memory& memory, Streams& streams)
      : device_(device),
        memory_(memory),
        streams_(streams),
        nextHandle_(firstHandleOf(device.index())) {}

  cudaEvent_t create(bool timed);
  void destroy(cudaEvent_t handle);
  void destroyAll();

  void record(cudaEvent_t handle, cudaStream_t stream);
  // An event that was never recorded counts as reached.
  Mark markOf(cudaEvent_t handle) { return find(handle).mark.value_or(Mark{}); }
  // Nothing until both have been reached.
  std::optional<float> millisecondsBetween(cudaEvent_t start, cudaEvent_t end);

 private:
  struct Event {
    bool isTimed;
    std::optional<Mark> mark{};
    std::uint64_t timestamp = 0;  // its address, once a timed event has been recorded
  };
  struct SpareTimestamp {
    std::uint64_t address;
    Mark lastWrite;
  };

  Event& find(cudaEvent_t handle);
  std::uint64_t takeTimestamp();
  void giveBackTimestamp(const Event& event);
  std::optional<std::int64_t> nanosecondsAt(cudaEvent_t handle);

  Device& device_;
  Memory& memory_;
  Streams& streams_;
  std::map<cudaEvent_t, Event> events_;
  // Each recording has a word of its own, as an earlier one in another stream may come later.
  std::deque<SpareTimestamp> spareTimestamps_;
  std::uintptr_t nextHandle_;
};

}  // namespace warploom::cuda
