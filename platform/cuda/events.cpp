#include "platform/cuda/events.hpp"

#include <utility>

#include "platform/cuda/error.hpp"

namespace warploom::cuda {

cudaEvent_t Events::create(bool timed) {
  auto* handle = reinterpret_cast<cudaEvent_t>(nextHandle_++);
  events_[handle] = {timed};
  // The first takes a while, as its page has to be mapped, and that is not to be measured.
  if (timed && spareTimestamps_.empty()) spareTimestamps_.push_back({takeTimestamp(), {}});
  return handle;
}

void Events::destroy(cudaEvent_t handle) {
  giveBackTimestamp(find(handle));
  events_.erase(handle);
}

void Events::destroyAll() {
  events_.clear();
  spareTimestamps_.clear();
}

void Events::record(cudaEvent_t handle, cudaStream_t stream) {
  Event recorded{find(handle).isTimed, streams_.startOfNext(stream)};
  if (recorded.isTimed) {
    recorded.timestamp = takeTimestamp();
    recorded.mark = streams_.add(stream, device_.queues().kindForTimestamp(*recorded.mark), [&] {
      device_.check(wlTimestamp(device_.driver(), recorded.timestamp));
    });
  } else {
    streams_.extend(stream, {});
  }
  giveBackTimestamp(std::exchange(find(handle), recorded));
}

std::optional<float> Events::millisecondsBetween(cudaEvent_t start, cudaEvent_t end) {
  const auto first = nanosecondsAt(start);
  const auto second = nanosecondsAt(end);
  if (!first || !second) return std::nullopt;
  return static_cast<float>(static_cast<double>(*second - *first) / 1e6);
}

Events::Event& Events::find(cudaEvent_t handle) {
  const auto found = events_.find(handle);
  if (found == events_.end()) {
    checkMaker("event", handle, device_.index());
    fail(cudaErrorInvalidResourceHandle, "the event was never created, or has been destroyed");
  }
  return found->second;
}

std::uint64_t Events::takeTimestamp() {
  if (spareTimestamps_.empty() ||
      !device_.queues().reached().covers(spareTimestamps_.front().lastWrite)) {
    return memory_.allocate(Pool::RuntimePinned, sizeof(std::int64_t));
  }
  const std::uint64_t address = spareTimestamps_.front().address;
  spareTimestamps_.pop_front();
  return address;
}

void Events::giveBackTimestamp(const Event& event) {
  if (event.isTimed && event.mark) spareTimestamps_.push_back({event.timestamp, *event.mark});
}

std::optional<std::int64_t> Events::nanosecondsAt(cudaEvent_t handle) {
  const Event event = find(handle);
  if (!event.isTimed) {
    fail(cudaErrorInvalidResourceHandle, "the event was created with cudaEventDisableTiming");
  }
  if (!event.mark) fail(cudaErrorInvalidResourceHandle, "the event has not been recorded");
  if (!device_.hasReached(*event.mark)) return std::nullopt;
  return *static_cast<const std::int64_t*>(pointerTo(event.timestamp));
}

}  // namespace warploom::cuda
