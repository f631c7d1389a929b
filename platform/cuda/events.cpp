#include "platform/cuda/events.hpp"

#include "platform/cuda/error.hpp"

namespace warploom::cuda {

cudaEvent_t Events::create(bool timed) {
  auto* handle = reinterpret_cast<cudaEvent_t>(nextHandle_++);
  events_[handle] = {timed ? std::optional(takeTimestamp()) : std::nullopt};
  return handle;
}

void Events::destroy(cudaEvent_t handle) {
  if (const auto timestamp = find(handle).timestamp) spareTimestamps_.push_back(*timestamp);
  events_.erase(handle);
}

void Events::destroyAll() {
  events_.clear();
  spareTimestamps_.clear();
}

void Events::record(cudaEvent_t handle) {
  Event& event = find(handle);
  if (event.timestamp) device_.check(wlTimestamp(device_.driver(), *event.timestamp));
  event.fence = device_.fence();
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
    fail(cudaErrorInvalidResourceHandle, "the event was never created, or has been destroyed");
  }
  return found->second;
}

std::uint64_t Events::takeTimestamp() {
  if (spareTimestamps_.empty()) return memory_.allocate(Pool::RuntimePinned, sizeof(std::int64_t));
  const std::uint64_t address = spareTimestamps_.back();
  spareTimestamps_.pop_back();
  return address;
}

std::optional<std::int64_t> Events::nanosecondsAt(cudaEvent_t handle) {
  const Event& event = find(handle);
  if (!event.timestamp) {
    fail(cudaErrorInvalidResourceHandle, "the event was created with cudaEventDisableTiming");
  }
  if (!event.fence) fail(cudaErrorInvalidResourceHandle, "the event has not been recorded");
  if (!device_.hasReached(*event.fence)) return std::nullopt;
  return *static_cast<const std::int64_t*>(pointerTo(*event.timestamp));
}

}  // namespace warploom::cuda
