// Launches, and the hooks that compilers call to register device code.
#include <cuda_runtime_api.h>

#include <utility>

#include "platform/cuda/properties.hpp"
#include "platform/cuda/runtime.hpp"

using namespace warploom::cuda;

namespace {

// Between <<<...>>> and the launch. It is a stack because an argument may itself launch a kernel.
struct CallConfiguration {
  dim3 grid;
  dim3 block;
  size_t sharedBytes;
  cudaStream_t stream;
  CallConfiguration* outer;
};
// Not a container, which would be destroyed before the exit handlers and destructors that launch.
thread_local CallConfiguration* innermost = nullptr;

}  // namespace

cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                             size_t sharedBytes, cudaStream_t stream) {
  return withContext(__func__, [&](Context& context) {
    const LaunchShape shape{{grid.x, grid.y, grid.z},
                            {block.x, block.y, block.z},
                            sharedBytes,
                            context.wishes.of(kernel)};
    context.launch(kernel, shape, arguments, stream);
  });
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* kernel) {
  return withContext(__func__, [&](Context& context) {
    const Symbol& symbol = context.registry.kernel(kernel);
    Module& module = context.moduleOf(symbol);
    const DeviceRange& constants = module.segment(warploom::toolchain::Segment::Constants);
    result(attributes) = attributesOf(module.kernel(symbol.name), constants.bytes,
                                      context.wishes.of(kernel), context.config);
  });
}

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t sharedBytes,
                                     cudaStream_t stream) {
  innermost = new CallConfiguration{grid, block, sharedBytes, stream, innermost};
  return 0;
}

#pragma GCC visibility push(default)
extern "C" {

// Compilers launch whatever this returns, so a missing configuration becomes an empty one.
cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* sharedBytes,
                                       cudaStream_t* stream) {
  const bool missing = innermost == nullptr;
  const CallConfiguration top = missing ? CallConfiguration{0, 0, 0, nullptr, nullptr} : *innermost;
  delete std::exchange(innermost, top.outer);
  *grid = top.grid;
  *block = top.block;
  *sharedBytes = top.sharedBytes;
  *stream = top.stream;
  return missing ? cudaErrorMissingConfiguration : cudaSuccess;
}

Image* __cudaRegisterFatBinary(const void* fatBinary) {
  Image* image = nullptr;
  withRuntime(__func__, [&](Runtime& runtime) { image = runtime.registry.addImage(fatBinary); });
  return image;
}

// What a file that `warploom cc -rdc=true` compiled calls instead, with two more arguments.
void __cudaRegisterRelocatableBinary(void (*registerNames)(Image*), const void* fatBinary) {
  Image* image = nullptr;
  withRuntime(__func__,
              [&](Runtime& runtime) { image = runtime.registry.addRelocatable(fatBinary); });
  registerNames(image);
}

// Modules are loaded when first used.
void __cudaRegisterFatBinaryEnd(const Image* /*image*/) {}

void __cudaUnregisterFatBinary(const Image* image) {
  withRuntime(__func__, [&](Runtime& runtime) { runtime.removeImage(image); });
}

// Ours: see warploom/early_registration.h.
void __cudaWarploomManageVariables(const void* start, const void* end) {
  if (start == end) return;
  const OnDevice on(0);
  withRuntime(__func__, [&](Runtime& runtime) {
    runtime.registry.addMirrors(start, end);
    runtime.context().loadMirroredModules();
  });
}

// These two get more arguments, which say nothing that the PTX does not.
void __cudaRegisterFunction(const Image* image, const void* standIn, const char* /*unused*/,
                            const char* name) {
  withRuntime(__func__,
              [&](Runtime& runtime) { runtime.registry.addKernel(standIn, {image, name}); });
}

void __cudaRegisterVar(const Image* image, const void* standIn, const char* /*unused*/,
                       const char* name) {
  withRuntime(__func__,
              [&](Runtime& runtime) { runtime.registry.addVariable(standIn, {image, name}); });
}

}  // extern "C"
#pragma GCC visibility pop
