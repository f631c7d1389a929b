#pragma once

#include <driver_types.h>

#include <cstdint>
#include <functional>
#include <map>

#include "platform/cuda/current_device.hpp"
#include "platform/cuda/device.hpp"

namespace warploom::cuda {

// As in CUDA, priorities count down from 0. Only kernels that run at once can have any.
inline int greatestPriority(const Config& config) {
  return config.frontend.kernels > 1 ? -5 : 0;
}

// A stream is only the mark where its last work ends. This class knows CUDA's rules for what new
// work must follow, and Queues carries them out.
class Streams {
 public:
  struct Stream {
    unsigned flags = 0;
    std::uint64_t id = 0;
    int priority = 0;
    Mark end{};
  };

  explicit Streams(Device& device) : device_(device), nextId_(firstHandleOf(device.index())) {}

  cudaStream_t create(unsigned flags, int priority);
  // Its work goes on.
  void destroy(cudaStream_t stream);
  void destroyAll();
  const Stream& find(cudaStream_t stream) { return entryOf(stream); }

  // What `work` gives the driver belongs to this stream. Returns its end.
  Mark add(cudaStream_t stream, Queue kind, const std::function<void()>& work);
  // What the stream's next work must follow.
  Mark startOfNext(cudaStream_t stream);
  // Its next work also follows `mark`, and so does its end.
  void extend(cudaStream_t stream, const Mark& mark);
  // The legacy stream's end includes all that it would wait for.
  Mark endOf(cudaStream_t stream);

 private:
  Stream& entryOf(cudaStream_t stream);
  Stream& start(Stream& stream, unsigned flags);

  Device& device_;
  Stream legacy_{.id = 1};
  Mark blockingEnd_;  // of all streams that keep in step with the legacy one
  std::map<cudaStream_t, Stream> created_;
  std::map<std::uint64_t, Stream> ofThreads_;
  std::uint64_t nextId_;  // also the handle
};

}  // namespace warploom::cuda
