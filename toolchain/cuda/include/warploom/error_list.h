/* X(name, code, text) for the errors that the runtime returns, or that programs often name. */
#pragma once

/* clang-format off */
#define WARPLOOM_CUDA_ERRORS(X) \
  X(cudaSuccess, 0, "no error") \
  X(cudaErrorInvalidValue, 1, "invalid argument") \
  X(cudaErrorMemoryAllocation, 2, "out of memory") \
  X(cudaErrorInitializationError, 3, "the device could not be started") \
  X(cudaErrorCudartUnloading, 4, "the runtime has shut down") \
  X(cudaErrorInvalidConfiguration, 9, "invalid launch configuration") \
  X(cudaErrorInvalidPitchValue, 12, "invalid pitch") \
  X(cudaErrorInvalidSymbol, 13, "not a device variable") \
  X(cudaErrorInvalidHostPointer, 16, "invalid host pointer") \
  X(cudaErrorInvalidDevicePointer, 17, "invalid device pointer") \
  X(cudaErrorInvalidMemcpyDirection, 21, "invalid direction for a copy") \
  X(cudaErrorInsufficientDriver, 35, "the driver is older than the runtime") \
  X(cudaErrorMissingConfiguration, 52, "a kernel was called without a launch configuration") \
  X(cudaErrorInvalidDeviceFunction, 98, "not a kernel") \
  X(cudaErrorNoDevice, 100, "no device") \
  X(cudaErrorInvalidDevice, 101, "no device has this number") \
  X(cudaErrorInvalidKernelImage, 200, "invalid kernel image") \
  X(cudaErrorNoKernelImageForDevice, 209, "the device cannot run this kernel") \
  X(cudaErrorInvalidPtx, 218, "the PTX could not be compiled") \
  X(cudaErrorInvalidResourceHandle, 400, "invalid stream or event") \
  X(cudaErrorNotReady, 600, "the work has not finished") \
  X(cudaErrorIllegalAddress, 700, "illegal memory access") \
  X(cudaErrorLaunchOutOfResources, 701, "the launch needs more resources than the device has") \
  X(cudaErrorLaunchTimeout, 702, "the device hung") \
  X(cudaErrorAssert, 710, "an assertion failed on the device") \
  X(cudaErrorIllegalInstruction, 715, "illegal instruction") \
  X(cudaErrorMisalignedAddress, 716, "misaligned address") \
  X(cudaErrorLaunchFailure, 719, "the kernel failed") \
  X(cudaErrorNotSupported, 801, "not supported") \
  X(cudaErrorUnknown, 999, "unknown error")
/* clang-format on */
