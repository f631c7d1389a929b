// Streams and events.
#include <cuda_runtime_api.h>

#include "platform/cuda/runtime.hpp"

using namespace warploom::cuda;

cudaError_t cudaStreamCreate(cudaStream_t* stream) {
  return cudaStreamCreateWithFlags(stream, cudaStreamDefault);
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  return withContext(__func__, [&](Context& context) {
    checkFlags(flags, cudaStreamNonBlocking);
    result(stream) = context.streams.create();
  });
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return withContext(__func__, [&](Context& context) { context.streams.destroy(stream); });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return withContext(__func__,
                     [&](Context& context) { context.device.wait(context.streams.endOf(stream)); });
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
  return pollContext(__func__, [&](Context& context) {
    return context.device.hasReached(context.streams.endOf(stream));
  });
}

// The event is already ahead in the ring, so it only remains to move the stream's end past it.
cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
  return withContext(__func__, [&](Context& context) {
    checkFlags(flags, 0);
    context.streams.add(stream, [&] { context.events.fenceOf(event); });
  });
}

cudaError_t cudaEventCreate(cudaEvent_t* event) {
  return cudaEventCreateWithFlags(event, cudaEventDefault);
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  return withContext(__func__, [&](Context& context) {
    checkFlags(flags, cudaEventBlockingSync | cudaEventDisableTiming);
    result(event) = context.events.create((flags & cudaEventDisableTiming) == 0);
  });
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return withContext(__func__, [&](Context& context) { context.events.destroy(event); });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return withContext(__func__, [&](Context& context) {
    context.streams.add(stream, [&] { context.events.record(event); });
  });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return withContext(__func__,
                     [&](Context& context) { context.device.wait(context.events.fenceOf(event)); });
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  return pollContext(__func__, [&](Context& context) {
    return context.device.hasReached(context.events.fenceOf(event));
  });
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  return pollContext(__func__, [&](Context& context) {
    float& answer = result(milliseconds);
    const auto elapsed = context.events.millisecondsBetween(start, end);
    if (elapsed) answer = *elapsed;
    return elapsed.has_value();
  });
}
