#pragma once

#include <driver_types.h>

#include <cstdint>
#include <map>

#include "platform/cuda/device.hpp"

namespace warploom::cuda {

// All streams share the one ring, whose order satisfies each. A stream is only the place in the
// ring where its last work ends.
class Streams {
 public:
  explicit Streams(Device& device) : device_(device) {}

  cudaStream_t create();
  void destroy(cudaStream_t stream);
  void destroyAll() { ends_.clear(); }

  // What `queueWork` gives the driver belongs to this stream.
  template <class Function>
  void add(cudaStream_t stream, const Function& queueWork) {
    WlFence* end = isDefault(stream) ? nullptr : &find(stream);
    queueWork();
    if (end != nullptr) *end = device_.fence();
  }

  // The default stream waits for all others.
  WlFence endOf(cudaStream_t stream) { return isDefault(stream) ? device_.fence() : find(stream); }

 private:
  static bool isDefault(cudaStream_t stream);
  WlFence& find(cudaStream_t stream);

  Device& device_;
  std::map<cudaStream_t, WlFence> ends_;
  std::uintptr_t nextHandle_ = 0x100;  // never used twice, so a stale handle is always caught
};

}  // namespace warploom::cuda
