// Allocation, copies, fills and symbols.
#include <cuda_runtime_api.h>

#include "platform/cuda/runtime.hpp"

using namespace warploom::cuda;

namespace {

void allocate(Context& context, Pool pool, void** pointer, size_t bytes) {
  result(pointer) = nullptr;
  if (bytes != 0) *pointer = pointerTo(context.memory.allocate(pool, bytes));
}

cudaError_t release(const char* name, Pool pool, void* pointer) {
  return withContext(name, [&](Context& context) {
    if (pointer != nullptr) context.memory.release(pool, addressOf(pointer));
  });
}

// A call with no stream is the blocking form.
using OptionalStream = std::optional<cudaStream_t>;

Blocking blockingOf(OptionalStream stream) {
  return stream ? Blocking::No : Blocking::IfHostIsInvolved;
}

void copy(Context& context, Rows to, Rows from, Extent extent, cudaMemcpyKind kind,
          OptionalStream stream) {
  context.streams.add(stream.value_or(nullptr),
                      [&] { context.transfers.copy(to, from, extent, kind, blockingOf(stream)); });
}

cudaError_t copy(const char* name, void* to, size_t toPitch, const void* from, size_t fromPitch,
                 Extent extent, cudaMemcpyKind kind, OptionalStream stream) {
  return withContext(name, [&](Context& context) {
    copy(context, {addressOf(to), toPitch}, {addressOf(from), fromPitch}, extent, kind, stream);
  });
}

cudaError_t fill(const char* name, void* to, size_t pitch, int value, Extent extent,
                 OptionalStream stream) {
  return withContext(name, [&](Context& context) {
    context.streams.add(stream.value_or(nullptr), [&] {
      context.transfers.fill({addressOf(to), pitch}, value, extent, blockingOf(stream));
    });
  });
}

DeviceRange rangeOf(Context& context, const void* standIn) {
  const Symbol& symbol = context.registry.variable(standIn);
  return context.moduleOf(symbol).variable(symbol.name);
}

// `withHost` is the kind that a copy between this variable and the host would have.
Rows partOf(Context& context, const void* standIn, size_t offset, size_t bytes, cudaMemcpyKind kind,
            cudaMemcpyKind withHost) {
  const DeviceRange variable = rangeOf(context, standIn);
  if (offset > variable.bytes || bytes > variable.bytes - offset) {
    fail(cudaErrorInvalidValue, "{} bytes at offset {} run past the end of a variable of {}", bytes,
         offset, variable.bytes);
  }
  if (kind != withHost && kind != cudaMemcpyDeviceToDevice && kind != cudaMemcpyDefault) {
    fail(cudaErrorInvalidMemcpyDirection, "the kind of copy must have the variable on the device");
  }
  return {variable.address + offset, bytes};
}

cudaError_t copyToSymbol(const char* name, const void* symbol, const void* from, size_t bytes,
                         size_t offset, cudaMemcpyKind kind, OptionalStream stream) {
  return withContext(name, [&](Context& context) {
    const Rows to = partOf(context, symbol, offset, bytes, kind, cudaMemcpyHostToDevice);
    copy(context, to, {addressOf(from), bytes}, {bytes}, kind, stream);
  });
}

cudaError_t copyFromSymbol(const char* name, void* to, const void* symbol, size_t bytes,
                           size_t offset, cudaMemcpyKind kind, OptionalStream stream) {
  return withContext(name, [&](Context& context) {
    const Rows from = partOf(context, symbol, offset, bytes, kind, cudaMemcpyDeviceToHost);
    copy(context, {addressOf(to), bytes}, from, {bytes}, kind, stream);
  });
}

}  // namespace

cudaError_t cudaMalloc(void** pointer, size_t bytes) {
  return withContext(__func__,
                     [&](Context& context) { allocate(context, Pool::Video, pointer, bytes); });
}

cudaError_t cudaMallocPitch(void** pointer, size_t* pitch, size_t width, size_t height) {
  return withContext(__func__, [&](Context& context) {
    result(pitch) = roundUp(width, Memory::kAlignment);
    size_t bytes = 0;
    if (*pitch < width || __builtin_mul_overflow(*pitch, height, &bytes)) {
      fail(cudaErrorMemoryAllocation, "no memory holds {} rows of {} bytes", height, width);
    }
    allocate(context, Pool::Video, pointer, bytes);
  });
}

cudaError_t cudaFree(void* pointer) {
  return release(__func__, Pool::Video, pointer);
}

cudaError_t cudaMallocHost(void** pointer, size_t bytes) {
  return withContext(__func__,
                     [&](Context& context) { allocate(context, Pool::Pinned, pointer, bytes); });
}

cudaError_t cudaHostAlloc(void** pointer, size_t bytes, unsigned flags) {
  return withContext(__func__, [&](Context& context) {
    checkFlags(flags, cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined);
    allocate(context, Pool::Pinned, pointer, bytes);
  });
}

cudaError_t cudaHostGetDevicePointer(void** device, void* host, unsigned flags) {
  return withContext(__func__, [&](Context& context) {
    checkFlags(flags, 0);
    if (context.memory.placeOf(addressOf(host), 1) != Place::Pinned) {
      fail(cudaErrorInvalidValue, "{} is not pinned memory", host);
    }
    result(device) = host;
  });
}

cudaError_t cudaFreeHost(void* pointer) {
  return release(__func__, Pool::Pinned, pointer);
}

cudaError_t cudaMemGetInfo(size_t* freeBytes, size_t* totalBytes) {
  return withContext(__func__, [&](Context& context) {
    if (freeBytes != nullptr) *freeBytes = context.memory.freeVideoBytes();
    if (totalBytes != nullptr) *totalBytes = context.device.driver()->capabilities.memoryBytes;
  });
}

cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
  return copy(__func__, to, bytes, from, bytes, {bytes}, kind, std::nullopt);
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  return copy(__func__, to, bytes, from, bytes, {bytes}, kind, stream);
}

cudaError_t cudaMemcpy2D(void* to, size_t toPitch, const void* from, size_t fromPitch, size_t width,
                         size_t height, cudaMemcpyKind kind) {
  return copy(__func__, to, toPitch, from, fromPitch, {width, height}, kind, std::nullopt);
}

cudaError_t cudaMemcpy2DAsync(void* to, size_t toPitch, const void* from, size_t fromPitch,
                              size_t width, size_t height, cudaMemcpyKind kind,
                              cudaStream_t stream) {
  return copy(__func__, to, toPitch, from, fromPitch, {width, height}, kind, stream);
}

cudaError_t cudaMemset(void* to, int value, size_t bytes) {
  return fill(__func__, to, bytes, value, {bytes}, std::nullopt);
}

cudaError_t cudaMemsetAsync(void* to, int value, size_t bytes, cudaStream_t stream) {
  return fill(__func__, to, bytes, value, {bytes}, stream);
}

cudaError_t cudaMemset2D(void* to, size_t pitch, int value, size_t width, size_t height) {
  return fill(__func__, to, pitch, value, {width, height}, std::nullopt);
}

cudaError_t cudaMemset2DAsync(void* to, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream) {
  return fill(__func__, to, pitch, value, {width, height}, stream);
}

cudaError_t cudaGetSymbolAddress(void** pointer, const void* symbol) {
  return withContext(__func__, [&](Context& context) {
    result(pointer) = pointerTo(rangeOf(context, symbol).address);
  });
}

cudaError_t cudaGetSymbolSize(size_t* bytes, const void* symbol) {
  return withContext(__func__,
                     [&](Context& context) { result(bytes) = rangeOf(context, symbol).bytes; });
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* from, size_t bytes, size_t offset,
                               cudaMemcpyKind kind) {
  return copyToSymbol(__func__, symbol, from, bytes, offset, kind, std::nullopt);
}

cudaError_t cudaMemcpyFromSymbol(void* to, const void* symbol, size_t bytes, size_t offset,
                                 cudaMemcpyKind kind) {
  return copyFromSymbol(__func__, to, symbol, bytes, offset, kind, std::nullopt);
}

cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* from, size_t bytes,
                                    size_t offset, cudaMemcpyKind kind, cudaStream_t stream) {
  return copyToSymbol(__func__, symbol, from, bytes, offset, kind, stream);
}

cudaError_t cudaMemcpyFromSymbolAsync(void* to, const void* symbol, size_t bytes, size_t offset,
                                      cudaMemcpyKind kind, cudaStream_t stream) {
  return copyFromSymbol(__func__, to, symbol, bytes, offset, kind, stream);
}
