#include "platform/cuda/properties.hpp"

#include <algorithm>
#include <climits>
#include <cmath>

#include "platform/cuda/error.hpp"
#include "platform/cuda/memory.hpp"
#include "tlm/config/occupancy.hpp"

namespace warploom::cuda {

// Binaries that nvcc built pass structures of these sizes.
static_assert(sizeof(cudaDeviceProp) == 1008 && offsetof(cudaDeviceProp, reserved) == 704);
static_assert(sizeof(cudaFuncAttributes) == 144);

cudaDeviceProp propertiesOf(const Config& config) {
  const Config::Limits& limits = config.limits;
  cudaDeviceProp p{};
  config.device.name.copy(p.name, sizeof p.name - 1);
  p.major = config.device.capabilityMajor;
  p.minor = config.device.capabilityMinor;
  p.clockRate = std::lround(config.clock.shaderMhz * 1000);
  p.memoryClockRate = std::lround(config.clock.memoryMhz * 1000);
  p.memoryBusWidth = config.memory.partitions * config.dram.busBits;
  p.totalGlobalMem = size_t{config.memory.megabytes} << 20;
  p.totalConstMem = limits.constantBytes;
  p.memPitch = INT_MAX;
  p.textureAlignment = Memory::kAlignment;
  p.canMapHostMemory = 1;
  p.unifiedAddressing = 1;

  p.multiProcessorCount = config.smCount();
  p.warpSize = config.sm.warpSize;
  p.maxThreadsPerMultiProcessor = config.sm.warps * config.sm.warpSize;
  p.maxBlocksPerMultiProcessor = config.sm.blocks;
  p.regsPerBlock = p.regsPerMultiprocessor = config.sm.registers;
  p.sharedMemPerBlock = p.sharedMemPerBlockOptin = config.shared.bytes;
  p.sharedMemPerMultiprocessor = config.shared.bytes;
  p.maxThreadsPerBlock = limits.threadsPerBlock;
  std::ranges::copy(std::array{limits.blockX, limits.blockY, limits.blockZ}, p.maxThreadsDim);
  std::ranges::copy(std::array{limits.gridX, limits.gridY, limits.gridZ}, p.maxGridSize);
  return p;
}

int attributeOf(const cudaDeviceProp& p, cudaDeviceAttr attribute) {
  switch (attribute) {
    case cudaDevAttrMaxThreadsPerBlock: return p.maxThreadsPerBlock;
    case cudaDevAttrMaxBlockDimX: return p.maxThreadsDim[0];
    case cudaDevAttrMaxBlockDimY: return p.maxThreadsDim[1];
    case cudaDevAttrMaxBlockDimZ: return p.maxThreadsDim[2];
    case cudaDevAttrMaxGridDimX: return p.maxGridSize[0];
    case cudaDevAttrMaxGridDimY: return p.maxGridSize[1];
    case cudaDevAttrMaxGridDimZ: return p.maxGridSize[2];
    case cudaDevAttrMaxSharedMemoryPerBlock: return p.sharedMemPerBlock;
    case cudaDevAttrTotalConstantMemory: return p.totalConstMem;
    case cudaDevAttrWarpSize: return p.warpSize;
    case cudaDevAttrMaxPitch: return p.memPitch;
    case cudaDevAttrMaxRegistersPerBlock: return p.regsPerBlock;
    case cudaDevAttrClockRate: return p.clockRate;
    case cudaDevAttrTextureAlignment: return p.textureAlignment;
    case cudaDevAttrGpuOverlap: return p.deviceOverlap;
    case cudaDevAttrMultiProcessorCount: return p.multiProcessorCount;
    case cudaDevAttrKernelExecTimeout: return p.kernelExecTimeoutEnabled;
    case cudaDevAttrIntegrated: return p.integrated;
    case cudaDevAttrCanMapHostMemory: return p.canMapHostMemory;
    case cudaDevAttrComputeMode: return p.computeMode;
    case cudaDevAttrConcurrentKernels: return p.concurrentKernels;
    case cudaDevAttrEccEnabled: return p.ECCEnabled;
    case cudaDevAttrPciBusId: return p.pciBusID;
    case cudaDevAttrPciDeviceId: return p.pciDeviceID;
    case cudaDevAttrMemoryClockRate: return p.memoryClockRate;
    case cudaDevAttrGlobalMemoryBusWidth: return p.memoryBusWidth;
    case cudaDevAttrL2CacheSize: return p.l2CacheSize;
    case cudaDevAttrMaxThreadsPerMultiProcessor: return p.maxThreadsPerMultiProcessor;
    case cudaDevAttrAsyncEngineCount: return p.asyncEngineCount;
    case cudaDevAttrUnifiedAddressing: return p.unifiedAddressing;
    case cudaDevAttrPciDomainId: return p.pciDomainID;
    case cudaDevAttrComputeCapabilityMajor: return p.major;
    case cudaDevAttrComputeCapabilityMinor: return p.minor;
    case cudaDevAttrMaxSharedMemoryPerMultiprocessor: return p.sharedMemPerMultiprocessor;
    case cudaDevAttrMaxRegistersPerMultiprocessor: return p.regsPerMultiprocessor;
    case cudaDevAttrManagedMemory: return p.managedMemory;
    case cudaDevAttrCooperativeLaunch: return p.cooperativeLaunch;
    case cudaDevAttrMaxSharedMemoryPerBlockOptin: return p.sharedMemPerBlockOptin;
    case cudaDevAttrMaxBlocksPerMultiprocessor: return p.maxBlocksPerMultiProcessor;
  }
  fail(cudaErrorInvalidValue, "unknown attribute {}", static_cast<int>(attribute));
}

cudaFuncAttributes attributesOf(const toolchain::Kernel& kernel, size_t constantBytes,
                                const Config& config) {
  // The largest block that fits without compiling again.
  unsigned threads = config.limits.threadsPerBlock;
  if (kernel.maxThreads != 0) threads = std::min(threads, kernel.maxThreads);
  while (threads > 1 && occupancyOf(config, {threads, kernel.registers}).blocks == 0) --threads;

  cudaFuncAttributes a{};
  a.sharedSizeBytes = kernel.sharedBytes;
  a.constSizeBytes = constantBytes;
  a.localSizeBytes = kernel.localBytes;
  a.maxThreadsPerBlock = threads;
  a.numRegs = kernel.registers;
  a.ptxVersion = a.binaryVersion =
      config.device.capabilityMajor * 10 + config.device.capabilityMinor;
  a.maxDynamicSharedSizeBytes =
      config.shared.bytes - std::min(kernel.sharedBytes, config.shared.bytes);
  a.preferredShmemCarveout = -1;
  return a;
}

}  // namespace warploom::cuda
