#include "platform/cuda/streams.hpp"

#include <atomic>

#include "platform/cuda/default_stream.hpp"
#include "platform/cuda/error.hpp"

namespace warploom::cuda {
namespace {

// Unlike the system's, these are never used again.
std::uint64_t threadNumber() {
  static std::atomic<std::uint64_t> next = 0;
  thread_local const std::uint64_t number = next++;
  return number;
}

}  // namespace

cudaStream_t Streams::create(unsigned flags, int priority) {
  auto* handle = reinterpret_cast<cudaStream_t>(nextId_);
  start(created_[handle], flags).priority = priority;
  return handle;
}

void Streams::destroy(cudaStream_t stream) {
  if (created_.erase(stream) == 0) {
    fail(cudaErrorInvalidResourceHandle, "the stream was never created, or has been destroyed");
  }
}

void Streams::destroyAll() {
  created_.clear();
  ofThreads_.clear();
}

Mark Streams::add(cudaStream_t stream, Queue kind, const std::function<void()>& work) {
  const Queue queue = device_.queues().choose(kind, startOfNext(stream));
  device_.makeRoom(queue);
  const Mark end = device_.queues().submit(queue, startOfNext(stream), work);
  extend(stream, end);
  return end;
}

Mark Streams::startOfNext(cudaStream_t stream) {
  const Stream& entry = entryOf(stream);
  if (&entry == &legacy_) return entry.end | blockingEnd_;
  return (entry.flags & cudaStreamNonBlocking) != 0 ? entry.end : entry.end | legacy_.end;
}

void Streams::extend(cudaStream_t stream, const Mark& mark) {
  const Mark end = startOfNext(stream) | mark;
  Stream& entry = entryOf(stream);
  entry.end = end;
  if ((entry.flags & cudaStreamNonBlocking) == 0) blockingEnd_ |= end;
}

Mark Streams::endOf(cudaStream_t stream) {
  const Stream& entry = entryOf(stream);
  return &entry == &legacy_ ? startOfNext(stream) : entry.end;
}

Streams::Stream& Streams::entryOf(cudaStream_t stream) {
  if (stream == nullptr) stream = defaultStream;
  if (stream == cudaStreamLegacy) return legacy_;
  if (stream == cudaStreamPerThread) {
    Stream& own = ofThreads_[threadNumber()];
    return own.id != 0 ? own : start(own, cudaStreamDefault);
  }
  const auto found = created_.find(stream);
  if (found == created_.end()) {
    checkMaker("stream", stream, device_.index());
    fail(cudaErrorInvalidResourceHandle, "the stream was never created, or has been destroyed");
  }
  return found->second;
}

Streams::Stream& Streams::start(Stream& stream, unsigned flags) {
  device_.allowOverlap();
  return stream = {flags, nextId_++};
}

}  // namespace warploom::cuda
