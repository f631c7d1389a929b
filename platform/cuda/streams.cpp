#include "platform/cuda/streams.hpp"

#include "platform/cuda/error.hpp"

namespace warploom::cuda {

cudaStream_t Streams::create() {
  auto* stream = reinterpret_cast<cudaStream_t>(nextHandle_++);
  ends_[stream] = 0;
  return stream;
}

void Streams::destroy(cudaStream_t stream) {
  find(stream);
  ends_.erase(stream);
}

bool Streams::isDefault(cudaStream_t stream) {
  return stream == nullptr || stream == cudaStreamLegacy || stream == cudaStreamPerThread;
}

WlFence& Streams::find(cudaStream_t stream) {
  const auto found = ends_.find(stream);
  if (found == ends_.end()) {
    fail(cudaErrorInvalidResourceHandle, "the stream was never created, or has been destroyed");
  }
  return found->second;
}

}  // namespace warploom::cuda
