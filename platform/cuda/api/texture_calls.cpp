// Texture objects and references.
#include <cuda_runtime_api.h>

#include <algorithm>

#include "platform/cuda/runtime.hpp"
#include "platform/cuda/texture_description.hpp"

using namespace warploom::cuda;

namespace {

Location locateTexels(const Context& context, const void* memory, std::uint64_t bytes) {
  const Location location = context.memory.locate(addressOf(memory), bytes);
  if (location.place == Place::Pageable)
    fail(cudaErrorInvalidValue, "the GPU cannot reach the texels at {}", memory);
  return location;
}

// The rows start `offset` bytes before `memory`.
WlTexture pitchedTexels(const Context& context, const void* memory, size_t offset,
                        const cudaChannelFormatDesc& format, size_t width, size_t height,
                        size_t pitch) {
  const unsigned texelBytes = texelBytesOf(format);
  const WlTexture texels =
      describePitched(locateTexels(context, memory, 1).onDevice - offset, format,
                      width + offset / texelBytes, height, pitch, context.config.limits);
  locateTexels(context, memory, (height - 1) * pitch + width * texelBytes);
  return texels;
}

WlTexture texelsOf(const Context& context, const cudaResourceDesc& resource) {
  switch (resource.resType) {
    case cudaResourceTypeArray: return context.arrays.find(resource.res.array.array).texels;
    case cudaResourceTypeLinear: {
      const auto& [memory, format, bytes] = resource.res.linear;
      return describeLinear(locateTexels(context, memory, bytes).onDevice, format, bytes,
                            context.config.limits);
    }
    case cudaResourceTypePitch2D: {
      const auto& [memory, format, width, height, pitch] = resource.res.pitch2D;
      return pitchedTexels(context, memory, 0, format, width, height, pitch);
    }
    case cudaResourceTypeMipmappedArray: fail(cudaErrorNotSupported, "mipmaps are not supported");
  }
  fail(cudaErrorInvalidValue, "{} is not a cudaResourceType", static_cast<int>(resource.resType));
}

const textureReference& known(const Context& context, const void* reference) {
  static_cast<void>(context.registry.texture(reference));
  return *static_cast<const textureReference*>(reference);
}

void bind(Context& context, const textureReference* reference, const Textures::Binding& binding) {
  const Symbol& symbol = context.registry.texture(reference);
  const Module& module = context.moduleOf(symbol);
  const bool isUsed = module.hasVariable(symbol.name);
  context.textures.bind(*reference, isUsed ? module.variable(symbol.name).address : 0, binding);
}

// A texture starts at the aligned address before `memory`, and the program adds the difference.
size_t misalignmentOf(const void* memory, size_t* offset) {
  const size_t bytes = addressOf(memory) % kTextureAlignment;
  if (offset != nullptr) *offset = bytes;
  if (offset == nullptr && bytes != 0) {
    fail(cudaErrorInvalidValue, "{} is not a multiple of {}, so the offset must not be null",
         memory, kTextureAlignment);
  }
  return bytes;
}

}  // namespace

cudaError_t cudaCreateTextureObject(cudaTextureObject_t* object, const cudaResourceDesc* resource,
                                    const cudaTextureDesc* sampling,
                                    const cudaResourceViewDesc* view) {
  return withContext(__func__, [&](Context& context) {
    if (view != nullptr) fail(cudaErrorNotSupported, "resource views are not supported");
    cudaTextureObject_t& handle = result(object);
    const Textures::Object described{given(resource, "resource"), given(sampling, "description")};
    handle = context.textures.create(described, texelsOf(context, *resource));
  });
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t object) {
  return withContext(__func__, [&](Context& context) {
    if (object != 0) context.textures.destroy(object);
  });
}

cudaError_t cudaGetTextureObjectResourceDesc(cudaResourceDesc* resource,
                                             cudaTextureObject_t object) {
  return withContext(__func__, [&](Context& context) {
    result(resource) = context.textures.find(object).resource;
  });
}

cudaError_t cudaGetTextureObjectTextureDesc(cudaTextureDesc* sampling, cudaTextureObject_t object) {
  return withContext(__func__, [&](Context& context) {
    result(sampling) = context.textures.find(object).sampling;
  });
}

cudaError_t cudaDeviceGetTexture1DLinearMaxWidth(size_t* texels,
                                                 const cudaChannelFormatDesc* format, int device) {
  return withRuntime(__func__, [&](Runtime& runtime) {
    checkDevice(device);
    texelBytesOf(given(format, "format"));
    result(texels) = runtime.options().config.limits.textureLinear;
  });
}

// Programs pass a size that means "all of it", so the allocation bounds it.
cudaError_t cudaBindTexture(size_t* offset, const textureReference* reference, const void* memory,
                            const cudaChannelFormatDesc* format, size_t bytes) {
  return withContext(__func__, [&](Context& context) {
    const warploom::Config::Limits& limits = context.config.limits;
    const Location location = locateTexels(context, memory, 1);
    const size_t before = misalignmentOf(memory, offset);
    const std::uint64_t most =
        std::uint64_t{limits.textureLinear} * texelBytesOf(given(format, "format"));
    const std::uint64_t reach = before + std::min(bytes, location.bytesLeft);
    bind(context, reference,
         {describeLinear(location.onDevice - before, *format,
                         bytes == ~0U ? std::min(reach, most) : reach, limits),
          before});
  });
}

cudaError_t cudaBindTexture2D(size_t* offset, const textureReference* reference, const void* memory,
                              const cudaChannelFormatDesc* format, size_t width, size_t height,
                              size_t pitch) {
  return withContext(__func__, [&](Context& context) {
    const size_t before = misalignmentOf(memory, offset);
    bind(context, reference,
         {pitchedTexels(context, memory, before, given(format, "format"), width, height, pitch),
          before});
  });
}

cudaError_t cudaBindTextureToArray(const textureReference* reference, cudaArray_const_t array,
                                   const cudaChannelFormatDesc* format) {
  return withContext(__func__, [&](Context& context) {
    bind(context, reference,
         {reinterpreted(context.arrays.find(array).texels, given(format, "format"))});
  });
}

cudaError_t cudaUnbindTexture(const textureReference* reference) {
  return withContext(__func__,
                     [&](Context& context) { context.textures.unbind(known(context, reference)); });
}

cudaError_t cudaGetTextureAlignmentOffset(size_t* offset, const textureReference* reference) {
  return withContext(__func__, [&](Context& context) {
    result(offset) = context.textures.bindingOf(known(context, reference)).offset;
  });
}

cudaError_t cudaGetTextureReference(const textureReference** reference, const void* symbol) {
  return withContext(__func__,
                     [&](Context& context) { result(reference) = &known(context, symbol); });
}

// Its further arguments say nothing that the reference itself does not.
extern "C" [[gnu::visibility("default")]] void __cudaRegisterTexture(const Image* image,
                                                                     const void* standIn,
                                                                     const char* /*unused*/,
                                                                     const char* name) {
  withRuntime(__func__,
              [&](Runtime& runtime) { runtime.registry.addTexture(standIn, {image, name}); });
}
