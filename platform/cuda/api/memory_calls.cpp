// Allocation of each kind of memory.
#include <cuda_runtime_api.h>

#include "platform/cuda/runtime.hpp"
#include "tlm/isa/alignment.hpp"

using namespace warploom::cuda;

namespace {

void allocate(Context& context, Pool pool, void** pointer, size_t bytes, unsigned flags = 0) {
  result(pointer) = nullptr;
  if (bytes != 0) *pointer = pointerTo(context.memory.allocate(pool, bytes, flags));
}

// The device that allocated it, if any did.
unsigned deviceHolding(const void* pointer) {
  unsigned device = currentDevice;
  withRuntime("", [&](Runtime& runtime) {
    device = runtime.deviceAt(addressOf(pointer)).value_or(device);
  });
  return device;
}

cudaError_t release(const char* name, Pool pool, void* pointer) {
  const OnDevice on(deviceHolding(pointer));
  return withContext(name, [&](Context& context) {
    if (pointer != nullptr) context.memory.release(pool, addressOf(pointer));
  });
}

// Returns the pitch.
size_t allocateRows(Context& context, void** pointer, const cudaExtent& extent) {
  const size_t pitch = warploom::roundUp(extent.width, Memory::kAlignment);
  size_t bytes = 0;
  if (pitch < extent.width || __builtin_mul_overflow(pitch, extent.height, &bytes) ||
      __builtin_mul_overflow(bytes, extent.depth, &bytes)) {
    fail(cudaErrorMemoryAllocation, "no memory holds {} x {} rows of {} bytes", extent.depth,
         extent.height, extent.width);
  }
  allocate(context, Pool::Video, pointer, bytes);
  return pitch;
}

Location locatePinned(const Context& context, const void* host) {
  const Location location = context.memory.identify(addressOf(host));
  if (location.place != Place::Pinned && location.place != Place::Managed) {
    fail(cudaErrorInvalidValue, "{} is not pinned memory", host);
  }
  return location;
}

void checkManaged(const Context& context, const void* pointer, size_t bytes) {
  if (context.memory.placeOf(addressOf(pointer), bytes) != Place::Managed) {
    fail(cudaErrorInvalidValue, "{} is not managed memory", pointer);
  }
}

void checkLocation(const cudaMemLocation& location) {
  if (location.type < cudaMemLocationTypeDevice ||
      location.type > cudaMemLocationTypeHostNumaCurrent) {
    fail(cudaErrorInvalidValue, "{} is not a cudaMemLocationType", static_cast<int>(location.type));
  }
  if (location.type == cudaMemLocationTypeDevice) checkDevice(location.id);
}

cudaMemoryType typeOf(Place place) {
  switch (place) {
    case Place::Video: return cudaMemoryTypeDevice;
    case Place::Pinned: return cudaMemoryTypeHost;
    case Place::Managed: return cudaMemoryTypeManaged;
    case Place::Pageable: break;
  }
  return cudaMemoryTypeUnregistered;
}

}  // namespace

cudaError_t cudaMalloc(void** pointer, size_t bytes) {
  return withContext(__func__,
                     [&](Context& context) { allocate(context, Pool::Video, pointer, bytes); });
}

cudaError_t cudaMallocPitch(void** pointer, size_t* pitch, size_t width, size_t height) {
  return withContext(__func__, [&](Context& context) {
    size_t& found = result(pitch);
    found = allocateRows(context, pointer, {width, height, 1});
  });
}

cudaError_t cudaMalloc3D(cudaPitchedPtr* pointer, cudaExtent extent) {
  return withContext(__func__, [&](Context& context) {
    result(pointer) = {nullptr, 0, extent.width, extent.height};
    pointer->pitch = allocateRows(context, &pointer->ptr, extent);
  });
}

cudaError_t cudaFree(void* pointer) {
  return release(__func__, Pool::Video, pointer);
}

// The memory is there at once, which is early enough for any stream.
cudaError_t cudaMallocAsync(void** pointer, size_t bytes, cudaStream_t stream) {
  return withContext(__func__, [&](Context& context) {
    context.streams.find(stream);
    allocate(context, Pool::Video, pointer, bytes);
  });
}

cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream) {
  return withContext(__func__, [&](Context& context) {
    context.streams.find(stream);
    if (pointer != nullptr) context.memory.releaseLater(Pool::Video, addressOf(pointer));
  });
}

cudaError_t cudaMemGetInfo(size_t* freeBytes, size_t* totalBytes) {
  return withContext(__func__, [&](Context& context) {
    if (freeBytes != nullptr) *freeBytes = context.memory.freeVideoBytes();
    if (totalBytes != nullptr) *totalBytes = context.device.driver()->capabilities.memoryBytes;
  });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
  const OnDevice on(deviceHolding(pointer));
  return withContext(__func__, [&](Context& context) {
    const Location location = context.memory.identify(addressOf(pointer));
    const bool isKnown = location.place != Place::Pageable;
    result(attributes) = {.type = typeOf(location.place),
                          .device = isKnown ? static_cast<int>(currentDevice) : cudaInvalidDeviceId,
                          .devicePointer = pointerTo(location.onDevice),
                          .hostPointer = location.onHost,
                          .reserved = {}};
  });
}

cudaError_t cudaMallocHost(void** pointer, size_t bytes) {
  return withContext(__func__,
                     [&](Context& context) { allocate(context, Pool::Pinned, pointer, bytes); });
}

cudaError_t cudaHostAlloc(void** pointer, size_t bytes, unsigned flags) {
  return withContext(__func__, [&](Context& context) {
    checkFlags(flags, cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined);
    allocate(context, Pool::Pinned, pointer, bytes, flags);
  });
}

cudaError_t cudaFreeHost(void* pointer) {
  return release(__func__, Pool::Pinned, pointer);
}

cudaError_t cudaHostRegister(void* host, size_t bytes, unsigned flags) {
  return withContext(__func__, [&](Context& context) {
    if ((flags & (cudaHostRegisterIoMemory | cudaHostRegisterReadOnly)) != 0) {
      fail(cudaErrorNotSupported, "the chip cannot register I/O memory, or memory as read-only");
    }
    checkFlags(flags, cudaHostRegisterPortable | cudaHostRegisterMapped);
    context.memory.registerHost(host, bytes, flags);
  });
}

cudaError_t cudaHostUnregister(void* host) {
  return withContext(__func__, [&](Context& context) { context.memory.unregisterHost(host); });
}

cudaError_t cudaHostGetFlags(unsigned* flags, void* host) {
  return withContext(__func__,
                     [&](Context& context) { result(flags) = locatePinned(context, host).flags; });
}

cudaError_t cudaHostGetDevicePointer(void** device, void* host, unsigned flags) {
  return withContext(__func__, [&](Context& context) {
    checkFlags(flags, 0);
    const Location location = locatePinned(context, host);
    if (location.place == Place::Pinned && !context.config.features.mappedMemory) {
      context.emulation.admit("the program", kMappedMemory, cudaErrorNotSupported);
    }
    result(device) = pointerTo(location.onDevice);
  });
}

cudaError_t cudaMallocManaged(void** pointer, size_t bytes, unsigned flags) {
  return withContext(__func__, [&](Context& context) {
    if (flags != cudaMemAttachGlobal && flags != cudaMemAttachHost) {
      fail(cudaErrorInvalidValue, "the flags must be cudaMemAttachGlobal or cudaMemAttachHost");
    }
    if (!context.config.features.managedMemory) {
      context.emulation.admit("the program", kManagedMemory, cudaErrorNotSupported);
    }
    allocate(context, Pool::Managed, pointer, bytes);
  });
}

// Managed memory never moves, so the three hints below only keep their place in a stream.
cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t bytes, cudaMemLocation location,
                                 unsigned flags, cudaStream_t stream) {
  return withContext(__func__, [&](Context& context) {
    checkFlags(flags, 0);
    checkManaged(context, pointer, bytes);
    checkLocation(location);
    context.streams.extend(stream, {});
  });
}

cudaError_t cudaMemAdvise(const void* pointer, size_t bytes, cudaMemoryAdvise advice,
                          cudaMemLocation location) {
  return withContext(__func__, [&](Context& context) {
    checkManaged(context, pointer, bytes);
    if (advice < cudaMemAdviseSetReadMostly || advice > cudaMemAdviseUnsetAccessedBy) {
      fail(cudaErrorInvalidValue, "{} is not a cudaMemoryAdvise", static_cast<int>(advice));
    }
    if (advice == cudaMemAdviseSetPreferredLocation || advice >= cudaMemAdviseSetAccessedBy) {
      checkLocation(location);
    }
  });
}

cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void* pointer, size_t bytes,
                                     unsigned flags) {
  return withContext(__func__, [&](Context& context) {
    if (flags != cudaMemAttachGlobal && flags != cudaMemAttachHost &&
        flags != cudaMemAttachSingle) {
      fail(cudaErrorInvalidValue, "{:#x} is not one of the cudaMemAttach flags", flags);
    }
    checkManaged(context, pointer, bytes);
    context.streams.extend(stream, {});
  });
}
