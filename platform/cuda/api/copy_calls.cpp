// Copies, fills and symbols.
#include <cuda_runtime_api.h>

#include "platform/cuda/array_copies.hpp"
#include "platform/cuda/runtime.hpp"

using namespace warploom::cuda;

namespace {

cudaError_t copy(const char* name, void* to, size_t toPitch, const void* from, size_t fromPitch,
                 Extent extent, cudaMemcpyKind kind, OptionalStream stream) {
  const OnDevice on(deviceOf(stream.value_or(nullptr)));
  return withContext(name, [&](Context& context) {
    context.transfers.copy({addressOf(to), toPitch}, {addressOf(from), fromPitch}, extent, kind,
                           stream);
  });
}

cudaError_t fill(const char* name, void* to, size_t pitch, int value, Extent extent,
                 OptionalStream stream) {
  return withContext(name, [&](Context& context) {
    context.transfers.fill({addressOf(to), pitch}, value, extent, stream);
  });
}

cudaError_t copyToPeer(const char* name, void* to, int toDevice, const void* from, int fromDevice,
                       size_t bytes, OptionalStream stream) {
  const OnDevice on(deviceOf(stream.value_or(nullptr)));
  return withContext(name, [&](Context& context) {
    checkDevice(toDevice);
    checkDevice(fromDevice);
    context.transfers.copy({addressOf(to), bytes}, {addressOf(from), bytes}, {bytes},
                           cudaMemcpyDeviceToDevice, stream);
  });
}

// The rows of a box in linear memory.
Rows rowsOf(const cudaPitchedPtr& memory, const cudaPos& corner, const cudaExtent& extent) {
  if (!fits(corner.x, extent.width, memory.pitch)) {
    fail(cudaErrorInvalidPitchValue, "{} bytes from column {} run past the pitch of {}",
         extent.width, corner.x, memory.pitch);
  }
  if ((corner.z != 0 || extent.depth > 1) && !fits(corner.y, extent.height, memory.ysize)) {
    fail(cudaErrorInvalidValue, "{} rows from row {} run past a layer of {}", extent.height,
         corner.y, memory.ysize);
  }
  const std::uint64_t offset = (corner.z * memory.ysize + corner.y) * memory.pitch + corner.x;
  return {memory.ptr == nullptr ? 0 : addressOf(memory.ptr) + offset, memory.pitch,
          memory.pitch * memory.ysize};
}

// Here the width counts texels, and so does x in an array.
void copyWithArray(Context& context, const cudaMemcpy3DParms& box, OptionalStream stream) {
  const std::uint64_t texelBytes =
      context.arrays.find(box.srcArray != nullptr ? box.srcArray : box.dstArray).texelBytes();
  const auto inBytes = [&](std::uint64_t texels) {
    return std::min<std::uint64_t>(texels, UINT32_MAX) * texelBytes;  // still beyond any array
  };
  const cudaExtent extent{inBytes(box.extent.width), box.extent.height, box.extent.depth};
  const auto endOf = [&](cudaArray_t handle, const cudaPitchedPtr& memory, const cudaPos& at) {
    if (handle == nullptr) return CopyEnd{.linear = rowsOf(memory, at, extent)};
    const Array array = context.arrays.find(handle);
    if (memory.ptr != nullptr)
      fail(cudaErrorInvalidValue, "one end is both an array and a pointer");
    if (array.texelBytes() != texelBytes)
      fail(cudaErrorInvalidValue, "the arrays' texels differ in size");
    return CopyEnd{array, {inBytes(at.x), at.y, at.z}};
  };
  copyArrayBox(context.transfers,
               {endOf(box.dstArray, box.dstPtr, box.dstPos),
                endOf(box.srcArray, box.srcPtr, box.srcPos), box.kind, stream},
               {extent.width, extent.height, extent.depth});
}

cudaError_t copyBox(const char* name, const cudaMemcpy3DParms* box, OptionalStream stream) {
  return withContext(name, [&](Context& context) {
    if (box == nullptr) fail(cudaErrorInvalidValue, "the parameters are null");
    if (box->srcArray != nullptr || box->dstArray != nullptr)
      return copyWithArray(context, *box, stream);
    const auto [width, height, depth] = box->extent;
    context.transfers.copy(rowsOf(box->dstPtr, box->dstPos, box->extent),
                           rowsOf(box->srcPtr, box->srcPos, box->extent), {width, height, depth},
                           box->kind, stream);
  });
}

cudaError_t fillBox(const char* name, const cudaPitchedPtr& to, int value, const cudaExtent& extent,
                    OptionalStream stream) {
  return withContext(name, [&](Context& context) {
    context.transfers.fill(rowsOf(to, {}, extent), value,
                           {extent.width, extent.height, extent.depth}, stream);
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
  if (!fits(offset, bytes, variable.bytes)) {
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
    context.transfers.copy(to, {addressOf(from), bytes}, {bytes}, kind, stream);
  });
}

cudaError_t copyFromSymbol(const char* name, void* to, const void* symbol, size_t bytes,
                           size_t offset, cudaMemcpyKind kind, OptionalStream stream) {
  return withContext(name, [&](Context& context) {
    const Rows from = partOf(context, symbol, offset, bytes, kind, cudaMemcpyDeviceToHost);
    context.transfers.copy({addressOf(to), bytes}, from, {bytes}, kind, stream);
  });
}

}  // namespace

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

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* copy) {
  return copyBox(__func__, copy, std::nullopt);
}

cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms* copy, cudaStream_t stream) {
  return copyBox(__func__, copy, stream);
}

cudaError_t cudaMemcpyPeer(void* to, int toDevice, const void* from, int fromDevice, size_t bytes) {
  return copyToPeer(__func__, to, toDevice, from, fromDevice, bytes, std::nullopt);
}

cudaError_t cudaMemcpyPeerAsync(void* to, int toDevice, const void* from, int fromDevice,
                                size_t bytes, cudaStream_t stream) {
  return copyToPeer(__func__, to, toDevice, from, fromDevice, bytes, stream);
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

cudaError_t cudaMemset3D(cudaPitchedPtr to, int value, cudaExtent extent) {
  return fillBox(__func__, to, value, extent, std::nullopt);
}

cudaError_t cudaMemset3DAsync(cudaPitchedPtr to, int value, cudaExtent extent,
                              cudaStream_t stream) {
  return fillBox(__func__, to, value, extent, stream);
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
