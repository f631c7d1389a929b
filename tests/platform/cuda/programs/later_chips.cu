// Shared memory's division, clusters, instances and large memories. Each needs a certain chip.
#include <algorithm>
#include <set>
#include <string>

#include "cases.hpp"

namespace {

cudaDeviceProp propertiesOf(int device = 0) {
  cudaDeviceProp properties{};
  OK(cudaGetDeviceProperties(&properties, device));
  return properties;
}

__global__ void useLastWord(int words, int* out) {
  extern __shared__ int dynamic[];
  if (threadIdx.x == 0) dynamic[words - 1] = words;
  __syncthreads();
  *out = dynamic[words - 1];
}

int blocksWith(int sharedBytes) {
  int blocks = -1;
  OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, useLastWord, 64, sharedBytes));
  return blocks;
}

// The blocks of a cluster wait for each other, which they could not if they did not start together.
__device__ void meet(dim3 size, int* arrivals, int* sms) {
  const int cluster = blockIdx.y / size.y * (gridDim.x / size.x) + blockIdx.x / size.x;
  const int blocks = size.x * size.y;
  int sm;
  asm volatile("mov.u32 %0, %%smid;" : "=r"(sm));
  sms[cluster * blocks + atomicAdd(&arrivals[cluster], 1)] = sm;
  while (static_cast<volatile int*>(arrivals)[cluster] < blocks) continue;
}

__global__ void meetAsLaunched(dim3 size, int* arrivals, int* sms) {
  meet(size, arrivals, sms);
}

template <int kWidth>
__global__ void __cluster_dims__(kWidth, 1, 1) meetAsCompiled(int* arrivals, int* sms) {
  meet(dim3(kWidth), arrivals, sms);
}

// For ten SMs in GPCs of 4, 3 and 3.
void expectWithinGpcs(const Ints& sms, std::size_t size) {
  for (std::size_t first = 0; first < sms.size(); first += size) {
    const std::set<int> cluster(&sms[first], &sms[first] + size);
    const auto gpcOf = [](int sm) { return sm < 4 ? 0 : sm < 7 ? 1 : 2; };
    EXPECT(cluster.size() == size && gpcOf(*cluster.begin()) == gpcOf(*cluster.rbegin()));
  }
}

struct ClusterLaunch : cudaLaunchConfig_t {
  ClusterLaunch(dim3 grid, dim3 size) : cudaLaunchConfig_t{grid, 1, 0, nullptr, &attribute, 1} {
    attribute.id = cudaLaunchAttributeClusterDimension;
    attribute.val.clusterDim = {size.x, size.y, size.z};
  }

  cudaLaunchAttribute attribute{};
};

__device__ int counter = 40;

__global__ void count(int* out, int step) {
  *out = counter += step;
}

__global__ void stream(int* values) {
  values[blockIdx.x * blockDim.x + threadIdx.x] += threadIdx.x;
}

__global__ void swapEnds(int* values, size_t count) {
  volatile int own[64];
  own[count % 64] = values[0];
  values[0] = values[count - 1];
  values[count - 1] = own[count % 64];
}

void streamOnSecond(bool isFirstBusy) {
  int* values[2];
  for (const int device : {0, 1}) {
    OK(cudaSetDevice(device));
    values[device] = zeros<int>(1 << 14);
    stream<<<1, 256>>>(values[device]);
    OK(cudaDeviceSynchronize());
  }
  OK(cudaSetDevice(0));
  for (int i = 0; i < (isFirstBusy ? 3 : 0); ++i) stream<<<64, 256>>>(values[0]);
  OK(cudaSetDevice(1));
  stream<<<32, 256>>>(values[1]);
  OK(cudaDeviceSynchronize());
}

}  // namespace

// 48 or 16 KB, by the programming guide.
SCENARIO(fermiLendsToItsL1WhenAsked) {
  int* out = zeros<int>(1);
  const auto launch = [&](int bytes) { useLastWord<<<1, 64, bytes>>>(bytes / 4, out); };
  EXPECT(blocksWith(8000) == 6);
  launch(8000);
  OK(cudaDeviceSetCacheConfig(cudaFuncCachePreferL1));
  EXPECT(blocksWith(8000) == 2 && blocksWith(20000) == 2);
  launch(8000);
  launch(20000);
  OK(cudaFuncSetCacheConfig(useLastWord, cudaFuncCachePreferShared));
  EXPECT(blocksWith(8000) == 6);
  launch(8000);
  OK(cudaFuncSetAttribute(useLastWord, cudaFuncAttributePreferredSharedMemoryCarveout, 25));
  launch(8000);
  EXPECT(download(out, 1)[0] == 2000);
}

// The figures are NVIDIA's, for the H100 SXM.
SCENARIO(hopperTellsOfItselfAndHasRoom) {
  const cudaDeviceProp chip = propertiesOf();
  EXPECT(chip.l2CacheSize == 50 << 20 && chip.memoryBusWidth == 5120 &&
         chip.memoryClockRate == 2'619'000);
  EXPECT(chip.sharedMemPerBlock == 48 << 10 && chip.sharedMemPerBlockOptin == 227 << 10);
  EXPECT(chip.reservedSharedMemPerBlock == 1024 && chip.concurrentKernels && chip.clusterLaunch);

  int* out = zeros<int>(1);
  constexpr int kMost = 227 << 10;
  useLastWord<<<1, 64, kMost>>>(kMost / 4, out);
  RETURNS(cudaErrorInvalidValue, cudaGetLastError());
  EXPECT(blocksWith(kMost) == 0);
  constexpr auto kAttribute = cudaFuncAttributeMaxDynamicSharedMemorySize;
  RETURNS(cudaErrorInvalidValue, cudaFuncSetAttribute(useLastWord, kAttribute, kMost + 1));
  OK(cudaFuncSetAttribute(useLastWord, kAttribute, kMost));
  EXPECT(blocksWith(kMost) == 1);
  useLastWord<<<1, 64, kMost>>>(kMost / 4, out);
  EXPECT(download(out, 1)[0] == kMost / 4);

  constexpr size_t kBytes = size_t{30} << 30, kCount = kBytes / sizeof(int);
  size_t before = 0, after = 0, total = 0;
  int* values = nullptr;
  OK(cudaMemGetInfo(&before, &total));
  OK(cudaMalloc(&values, kBytes));
  OK(cudaMemGetInfo(&after, &total));
  EXPECT(total == size_t{80} << 30 && before - after == kBytes);
  const int first = 11, last = 22;
  OK(cudaMemcpy(values, &first, sizeof first, cudaMemcpyHostToDevice));
  OK(cudaMemcpy(values + kCount - 1, &last, sizeof last, cudaMemcpyHostToDevice));
  swapEnds<<<1, 1>>>(values, kCount);
  EXPECT(download(values, 1)[0] == last && download(values + kCount - 1, 1)[0] == first);
  OK(cudaFree(values));
}

// For ten SMs that hold one block each.
SCENARIO(clustersStartTogetherWithinAGpc) {
  int* sms = zeros<int>(48);
  const ClusterLaunch squares(dim3(8, 6), dim3(2, 2));
  OK(cudaLaunchKernelEx(&squares, meetAsLaunched, dim3(2, 2), zeros<int>(12), sms));
  expectWithinGpcs(download(sms, 48), 4);
  meetAsCompiled<3><<<48, 1>>>(zeros<int>(16), sms);
  expectWithinGpcs(download(sms, 48), 3);

  int answer = 0;
  OK(cudaOccupancyMaxActiveClusters(&answer, meetAsLaunched, &squares));
  EXPECT(answer == 1);
  const ClusterLaunch pairs(8, 2);
  OK(cudaOccupancyMaxActiveClusters(&answer, meetAsLaunched, &pairs));
  EXPECT(answer == 4);
  OK(cudaOccupancyMaxPotentialClusterSize(&answer, meetAsLaunched, &pairs));
  EXPECT(answer == 4);
  cudaFuncAttributes attributes{};
  OK(cudaFuncGetAttributes(&attributes, meetAsCompiled<3>));
  EXPECT(attributes.requiredClusterWidth == 3 && attributes.requiredClusterDepth == 1);

  RETURNS(cudaErrorInvalidClusterSize, cudaLaunchKernelEx(&pairs, meetAsCompiled<3>, sms, sms));
  for (const int size : {0, 3, 5, 10}) {
    const ClusterLaunch wrong(10, size);
    RETURNS(cudaErrorInvalidClusterSize,
            cudaLaunchKernelEx(&wrong, meetAsLaunched, dim3(size), sms, sms));
  }
}

// An A100, as 3+2+2.
SCENARIO(anArrayStaysWithItsInstance) {
  const auto format = cudaCreateChannelDesc(32, 0, 0, 0, cudaChannelFormatKindFloat);
  cudaArray_t arrays[2];
  for (const int device : {0, 1}) {
    OK(cudaSetDevice(device));
    OK(cudaMallocArray(&arrays[device], &format, 16));
  }
  RETURNS(cudaErrorInvalidResourceHandle, cudaFreeArray(arrays[0]));
  OK(cudaFreeArray(arrays[1]));
}

SCENARIO(instancesAreSeparateDevices) {
  int devices = 0;
  OK(cudaGetDeviceCount(&devices));
  EXPECT(devices == 3);
  RETURNS(cudaErrorInvalidDevice, cudaSetDevice(3));
  cudaGetLastError();
  const cudaDeviceProp large = propertiesOf(0), small = propertiesOf(2);
  EXPECT(std::string(large.name) == "Warploom A100 MIG 3g.20gb" && large.multiProcessorCount == 42);
  EXPECT(std::string(small.name) == "Warploom A100 MIG 2g.10gb" && small.multiProcessorCount == 28);
  EXPECT(large.l2CacheSize == 20 << 20 && small.totalGlobalMem == size_t{10} << 30);

  int* outs[3];
  cudaStream_t streams[3];
  for (int device = 0; device < 3; ++device) {
    OK(cudaSetDevice(device));
    OK(cudaStreamCreate(&streams[device]));
    outs[device] = zeros<int>(1);
    count<<<1, 1, 0, streams[device]>>>(outs[device], device + 1);
  }
  for (int device = 0; device < 3; ++device) {
    OK(cudaStreamSynchronize(streams[device]));
    EXPECT(download(outs[device], 1)[0] == 41 + device);
  }
  OK(cudaMemcpy(outs[1], outs[0], sizeof(int), cudaMemcpyDeviceToDevice));
  EXPECT(download(outs[1], 1)[0] == 41);
  RETURNS(cudaErrorInvalidValue, cudaMemset(outs[0], 0, sizeof(int)));
  count<<<1, 1, 0, streams[0]>>>(outs[2], 1);
  RETURNS(cudaErrorInvalidResourceHandle, cudaGetLastError());

  count<<<1, 1>>>(outs[0], 1);
  RETURNS(cudaErrorIllegalAddress, cudaDeviceSynchronize());
  cudaGetLastError();
  OK(cudaSetDevice(0));
  EXPECT(download(outs[0], 1)[0] == 41);
  count<<<1, 1>>>(outs[0], 10);
  EXPECT(download(outs[0], 1)[0] == 51);
  OK(cudaSetDevice(2));
  RETURNS(cudaErrorIllegalAddress, cudaDeviceSynchronize());
  OK(cudaDeviceReset());
  int* fresh = zeros<int>(1);
  count<<<1, 1>>>(fresh, 5);
  EXPECT(download(fresh, 1)[0] == 45);
}

SCENARIO(anInstanceWorksAlone) {
  streamOnSecond(false);
}

SCENARIO(anInstanceWorksBesideABusyOne) {
  streamOnSecond(true);
}
