// Arrays, and their copies but for cudaMemcpy3D.
#include <cuda_runtime_api.h>

#include "platform/cuda/array_copies.hpp"
#include "platform/cuda/runtime.hpp"

using namespace warploom::cuda;

namespace {

// One end of a copy, as a call names it.
struct End {
  std::optional<cudaArray_const_t> array;
  cudaPos at;
  Rows linear;

  [[nodiscard]] CopyEnd in(const Context& context) const {
    if (array) return {context.arrays.find(*array), at};
    return {.linear = linear};
  }
};

End inArray(cudaArray_const_t array, size_t x, size_t y) {
  return {array, {x, y, 0}, {}};
}

End inMemory(const void* memory, size_t pitch) {
  return {std::nullopt, {}, {addressOf(memory), pitch}};
}

cudaError_t run(const char* name, const End& to, const End& from, size_t bytes, cudaMemcpyKind kind,
                OptionalStream stream = std::nullopt) {
  return withContext(name, [&](Context& context) {
    copyArrayRun(context.transfers, {to.in(context), from.in(context), kind, stream}, bytes);
  });
}

cudaError_t box(const char* name, const End& to, const End& from, Extent extent,
                cudaMemcpyKind kind, OptionalStream stream = std::nullopt) {
  return withContext(name, [&](Context& context) {
    copyArrayBox(context.transfers, {to.in(context), from.in(context), kind, stream}, extent);
  });
}

cudaError_t allocate(const char* name, cudaArray_t* array, const cudaChannelFormatDesc* format,
                     const cudaExtent& extent, unsigned flags) {
  return withContext(name, [&](Context& context) {
    cudaArray_t& handle = result(array);
    handle = context.arrays.create(given(format, "format"), extent, flags);
  });
}

}  // namespace

cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w,
                                            cudaChannelFormatKind kind) {
  return {x, y, z, w, kind};
}

cudaError_t cudaMallocArray(cudaArray_t* array, const cudaChannelFormatDesc* format, size_t width,
                            size_t height, unsigned flags) {
  return allocate(__func__, array, format, {width, height, 0}, flags);
}

cudaError_t cudaMalloc3DArray(cudaArray_t* array, const cudaChannelFormatDesc* format,
                              cudaExtent extent, unsigned flags) {
  return allocate(__func__, array, format, extent, flags);
}

cudaError_t cudaFreeArray(cudaArray_t array) {
  return withContext(__func__, [&](Context& context) {
    if (array != nullptr) context.arrays.destroy(array);
  });
}

cudaError_t cudaArrayGetInfo(cudaChannelFormatDesc* format, cudaExtent* extent, unsigned* flags,
                             cudaArray_t array) {
  return withContext(__func__, [&](Context& context) {
    const Array found = context.arrays.find(array);
    if (format != nullptr) *format = found.format;
    if (extent != nullptr) *extent = found.extent;
    if (flags != nullptr) *flags = found.flags;
  });
}

cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc* format, cudaArray_const_t array) {
  return withContext(__func__,
                     [&](Context& context) { result(format) = context.arrays.find(array).format; });
}

cudaError_t cudaMemcpyToArray(cudaArray_t to, size_t x, size_t y, const void* from, size_t bytes,
                              cudaMemcpyKind kind) {
  return run(__func__, inArray(to, x, y), inMemory(from, bytes), bytes, kind);
}

cudaError_t cudaMemcpyToArrayAsync(cudaArray_t to, size_t x, size_t y, const void* from,
                                   size_t bytes, cudaMemcpyKind kind, cudaStream_t stream) {
  return run(__func__, inArray(to, x, y), inMemory(from, bytes), bytes, kind, stream);
}

cudaError_t cudaMemcpyFromArray(void* to, cudaArray_const_t from, size_t x, size_t y, size_t bytes,
                                cudaMemcpyKind kind) {
  return run(__func__, inMemory(to, bytes), inArray(from, x, y), bytes, kind);
}

cudaError_t cudaMemcpyFromArrayAsync(void* to, cudaArray_const_t from, size_t x, size_t y,
                                     size_t bytes, cudaMemcpyKind kind, cudaStream_t stream) {
  return run(__func__, inMemory(to, bytes), inArray(from, x, y), bytes, kind, stream);
}

cudaError_t cudaMemcpyArrayToArray(cudaArray_t to, size_t toX, size_t toY, cudaArray_const_t from,
                                   size_t fromX, size_t fromY, size_t bytes, cudaMemcpyKind kind) {
  return run(__func__, inArray(to, toX, toY), inArray(from, fromX, fromY), bytes, kind);
}

cudaError_t cudaMemcpy2DToArray(cudaArray_t to, size_t x, size_t y, const void* from, size_t pitch,
                                size_t width, size_t height, cudaMemcpyKind kind) {
  return box(__func__, inArray(to, x, y), inMemory(from, pitch), {width, height}, kind);
}

cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t to, size_t x, size_t y, const void* from,
                                     size_t pitch, size_t width, size_t height, cudaMemcpyKind kind,
                                     cudaStream_t stream) {
  return box(__func__, inArray(to, x, y), inMemory(from, pitch), {width, height}, kind, stream);
}

cudaError_t cudaMemcpy2DFromArray(void* to, size_t pitch, cudaArray_const_t from, size_t x,
                                  size_t y, size_t width, size_t height, cudaMemcpyKind kind) {
  return box(__func__, inMemory(to, pitch), inArray(from, x, y), {width, height}, kind);
}

cudaError_t cudaMemcpy2DFromArrayAsync(void* to, size_t pitch, cudaArray_const_t from, size_t x,
                                       size_t y, size_t width, size_t height, cudaMemcpyKind kind,
                                       cudaStream_t stream) {
  return box(__func__, inMemory(to, pitch), inArray(from, x, y), {width, height}, kind, stream);
}

cudaError_t cudaMemcpy2DArrayToArray(cudaArray_t to, size_t toX, size_t toY, cudaArray_const_t from,
                                     size_t fromX, size_t fromY, size_t width, size_t height,
                                     cudaMemcpyKind kind) {
  return box(__func__, inArray(to, toX, toY), inArray(from, fromX, fromY), {width, height}, kind);
}
