// The device, and errors.
#include <cuda_runtime_api.h>

#include <tuple>

#include "platform/cuda/properties.hpp"
#include "platform/cuda/runtime.hpp"

using namespace warploom::cuda;

namespace {

void checkDevice(int device) {
  if (device != 0) fail(cudaErrorInvalidDevice, "there is no device {}, only device 0", device);
}

void checkPreference(cudaFuncCache preference) {
  if (preference < cudaFuncCachePreferNone || preference > cudaFuncCachePreferEqual) {
    fail(cudaErrorInvalidValue, "{} is not a cudaFuncCache", static_cast<int>(preference));
  }
}

struct ErrorText {
  const char* name;
  const char* text;
};

ErrorText textOf(cudaError_t error) {
#define WARPLOOM_CASE(name, code, text) \
  case name: return {#name, text};
  switch (error) { WARPLOOM_CUDA_ERRORS(WARPLOOM_CASE) }
#undef WARPLOOM_CASE
  return {"unrecognized error code", "unrecognized error code"};
}

}  // namespace

cudaError_t cudaGetDeviceCount(int* count) {
  return withRuntime(__func__, [&](Runtime&) { result(count) = 1; });
}

cudaError_t cudaGetDevice(int* device) {
  return withRuntime(__func__, [&](Runtime&) { result(device) = 0; });
}

cudaError_t cudaSetDevice(int device) {
  return withRuntime(__func__, [&](Runtime&) { checkDevice(device); });
}

// How the host waits makes no difference to a model, and pinned memory is always mapped.
cudaError_t cudaSetDeviceFlags(unsigned flags) {
  return withRuntime(__func__, [&](Runtime&) {
    checkFlags(flags, cudaDeviceScheduleSpin | cudaDeviceScheduleYield |
                          cudaDeviceScheduleBlockingSync | cudaDeviceMapHost |
                          cudaDeviceLmemResizeToMax);
  });
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  return withRuntime(__func__, [&](Runtime& runtime) {
    checkDevice(device);
    result(properties) = propertiesOf(runtime.options().config);
  });
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  return withRuntime(__func__, [&](Runtime& runtime) {
    checkDevice(device);
    result(value) = attributeOf(propertiesOf(runtime.options().config), attribute);
  });
}

// A preference has no effect on a chip whose shared memory has a fixed size.
cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache preference) {
  return withRuntime(__func__, [&](Runtime&) { checkPreference(preference); });
}

cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache* preference) {
  return withRuntime(__func__, [&](Runtime&) { result(preference) = cudaFuncCachePreferNone; });
}

cudaError_t cudaFuncSetCacheConfig(const void* kernel, cudaFuncCache preference) {
  return withRuntime(__func__, [&](Runtime& runtime) {
    std::ignore = runtime.registry.kernel(kernel);
    checkPreference(preference);
  });
}

cudaError_t cudaDeviceSynchronize() {
  return withContext(__func__, [](Context& context) { context.device.finish(); });
}

cudaError_t cudaDeviceReset() {
  return withRuntime(__func__, [](Runtime& runtime) { runtime.resetDevice(); });
}

cudaError_t cudaThreadSynchronize() {
  return cudaDeviceSynchronize();
}

cudaError_t cudaThreadExit() {
  return cudaDeviceReset();
}

cudaError_t cudaDriverGetVersion(int* version) {
  return withRuntime(__func__, [&](Runtime&) { result(version) = CUDART_VERSION; });
}

cudaError_t cudaRuntimeGetVersion(int* version) {
  return withRuntime(__func__, [&](Runtime&) { result(version) = CUDART_VERSION; });
}

cudaError_t cudaPeekAtLastError() {
  cudaError_t sticky = cudaSuccess;
  withRuntime(__func__, [&](Runtime& runtime) { sticky = runtime.stickyError(); });
  return sticky != cudaSuccess ? sticky : lastError();
}

cudaError_t cudaGetLastError() {
  const cudaError_t error = cudaPeekAtLastError();
  lastError() = cudaSuccess;
  return error;
}

const char* cudaGetErrorName(cudaError_t error) {
  return textOf(error).name;
}

const char* cudaGetErrorString(cudaError_t error) {
  return textOf(error).text;
}
