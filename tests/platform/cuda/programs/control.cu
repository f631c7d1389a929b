// The device, launches, streams, events, and the host's side of things.
#include <sys/wait.h>
#include <unistd.h>

#include <cfenv>
#include <cstdio>
#include <thread>

#include "cases.hpp"

static __global__ void addTo(int* values, int amount) {
  values[threadIdx.x] += amount;
}

__global__ void spin(unsigned cycles) {
  const unsigned start = clock();
  while (unsigned(clock()) - start < cycles) continue;
}

CASE(propertiesAreThoseOfAGeForce8800Gtx) {
  int count = 0, device = -1, value = 0;
  OK(cudaGetDeviceCount(&count));
  OK(cudaSetDevice(0));
  OK(cudaGetDevice(&device));
  EXPECT(count == 1 && device == 0);

  cudaDeviceProp p;
  OK(cudaGetDeviceProperties(&p, 0));
  EXPECT(p.major == 1 && p.minor == 0 && p.multiProcessorCount == 16 && p.warpSize == 32);
  EXPECT(p.clockRate == 1'350'000 && p.memoryClockRate == 900'000 && p.memoryBusWidth == 384);
  EXPECT(p.totalGlobalMem == size_t{768} << 20 && p.totalConstMem == 65536);
  EXPECT(p.sharedMemPerBlock == 16384 && p.regsPerBlock == 8192);
  EXPECT(p.maxThreadsPerBlock == 512 && p.maxThreadsPerMultiProcessor == 768);
  EXPECT(p.maxThreadsDim[2] == 64 && p.maxGridSize[0] == 65535 && p.maxGridSize[2] == 1);
  OK(cudaDeviceGetAttribute(&value, cudaDevAttrClockRate, 0));
  EXPECT(value == 1'350'000);

  RETURNS(cudaErrorInvalidDevice, cudaSetDevice(1));
  RETURNS(cudaErrorInvalidDevice, cudaGetDeviceProperties(&p, -1));
  RETURNS(cudaErrorInvalidValue, cudaGetDeviceProperties(nullptr, 0));
  RETURNS(cudaErrorInvalidValue, cudaDeviceGetAttribute(&value, cudaDeviceAttr(-5), 0));
}

CASE(theLastErrorStaysUntilItsThreadTakesIt) {
  RETURNS(cudaErrorInvalidDevice, cudaSetDevice(1));
  OK(cudaSetDevice(0));
  std::thread([] { OK(cudaGetLastError()); }).join();
  RETURNS(cudaErrorInvalidDevice, cudaPeekAtLastError());
  RETURNS(cudaErrorInvalidDevice, cudaGetLastError());
  OK(cudaGetLastError());
  EXPECT(strcmp(cudaGetErrorName(cudaError_t(700)), "cudaErrorIllegalAddress") == 0);
  EXPECT(strcmp(cudaGetErrorString(cudaSuccess), "no error") == 0);
  EXPECT(strcmp(cudaGetErrorString(cudaError_t(12345)), "unrecognized error code") == 0);
}

struct Mixed {
  char small;
  long long large;
  short pair[2];
};

__global__ void takeArguments(char first, Mixed mixed, float4 vector, bool flag, int* out) {
  out[0] = first + mixed.small + mixed.pair[1];
  out[1] = mixed.large >> 32;
  out[2] = vector.w;
  out[3] = flag;
}

CASE(argumentsOfEverySizeArrive) {
  int* out = zeros<int>(4);
  takeArguments<<<1, 1>>>(1, {20, 5LL << 32, {0, 300}}, make_float4(0, 0, 0, 9), true, out);
  EXPECT(download(out, 4) == Ints{321, 5, 9, 1});

  int amount = 2;
  void* arguments[] = {&out, &amount};
  OK(cudaLaunchKernel(addTo, 1, 4, arguments));
  EXPECT(download(out, 4) == Ints{323, 7, 11, 3});
  RETURNS(cudaErrorInvalidValue, cudaLaunchKernel(addTo, 1, 4, nullptr));
  RETURNS(cudaErrorInvalidDeviceFunction, cudaLaunchKernel(&amount, 1, 4, arguments));
}

__global__ void __launch_bounds__(64) reverseBlocks(int* out) {
  __shared__ int base[2];
  extern __shared__ int numbers[];
  const dim3 size = blockDim;
  const int threads = size.x * size.y * size.z;
  const int thread = threadIdx.x + size.x * (threadIdx.y + size.y * threadIdx.z);
  if (thread < 2) base[thread] = (blockIdx.x + gridDim.x * blockIdx.y) * threads;
  numbers[thread] = thread;
  __syncthreads();
  out[base[thread % 2] + thread] = numbers[threads - 1 - thread] + warpSize;
}

CASE(gridsAndDynamicSharedMemoryHaveTheirShape) {
  int* out = zeros<int>(6 * 60);
  reverseBlocks<<<dim3(3, 2), dim3(5, 4, 3), 60 * sizeof(int)>>>(out);
  const Ints values = download(out, 6 * 60);
  for (int i = 0; i < 6 * 60; ++i) EXPECT(values[i] == 59 - i % 60 + 32);

  reverseBlocks<<<1, 65, 65 * sizeof(int)>>>(out);
  RETURNS(cudaErrorLaunchOutOfResources, cudaGetLastError());
}

CASE(functionAttributesDescribeTheKernel) {
  cudaFuncAttributes bounded, plain;
  OK(cudaFuncGetAttributes(&bounded, reverseBlocks));
  OK(cudaFuncGetAttributes(&plain, addTo));
  EXPECT(bounded.maxThreadsPerBlock == 64 && plain.maxThreadsPerBlock == 512);
  EXPECT(plain.numRegs > 0 && plain.numRegs <= 16 && plain.localSizeBytes == 0);
  EXPECT(bounded.sharedSizeBytes + bounded.maxDynamicSharedSizeBytes == 16384);
  reverseBlocks<<<1, 32, bounded.maxDynamicSharedSizeBytes>>>(zeros<int>(32));
  OK(cudaGetLastError());
  OK(cudaFuncSetCacheConfig(addTo, cudaFuncCachePreferL1));
  RETURNS(cudaErrorInvalidValue, cudaDeviceSetCacheConfig(cudaFuncCache(7)));
}

CASE(streamsKeepTheirOrderAndPollingEnds) {
  cudaStream_t first, second;
  cudaEvent_t added;
  int *device = zeros<int>(1), *pinned = nullptr;
  OK(cudaStreamCreate(&first));
  OK(cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking));
  OK(cudaEventCreate(&added, cudaEventDisableTiming));
  OK(cudaMallocHost(&pinned, 2 * sizeof(int)));
  addTo<<<1, 1>>>(device, 0);  // a first launch waits for its code to load

  pinned[0] = 40;
  spin<<<1, 1, 0, first>>>(200'000);
  OK(cudaMemcpyAsync(device, pinned, sizeof(int), cudaMemcpyHostToDevice, first));
  addTo<<<1, 1, 0, first>>>(device, 2);
  OK(cudaEventRecord(added, first));
  OK(cudaStreamQuery(second));
  OK(cudaStreamWaitEvent(second, added));
  OK(cudaMemcpyAsync(pinned + 1, device, sizeof(int), cudaMemcpyDeviceToHost, second));
  RETURNS(cudaErrorNotReady, cudaEventQuery(added));
  RETURNS(cudaErrorNotReady, cudaStreamQuery(second));
  OK(cudaGetLastError());
  while (cudaStreamQuery(second) == cudaErrorNotReady) continue;
  EXPECT(pinned[1] == 42);

  OK(cudaStreamSynchronize(first));
  OK(cudaStreamDestroy(first));
  RETURNS(cudaErrorInvalidResourceHandle, cudaStreamSynchronize(first));
  RETURNS(cudaErrorInvalidResourceHandle, cudaStreamDestroy(nullptr));
  addTo<<<1, 1, 0, first>>>(device, 2);
  RETURNS(cudaErrorInvalidResourceHandle, cudaGetLastError());
}

CASE(eventsMeasureSimulatedTime) {
  cudaEvent_t start, end;
  float ms = 0;
  OK(cudaEventCreate(&start));
  OK(cudaEventCreate(&end));
  spin<<<1, 1>>>(1);
  OK(cudaEventRecord(start));
  spin<<<1, 1>>>(1'350'000);  // a millisecond of shader clocks
  OK(cudaEventRecord(end));
  RETURNS(cudaErrorNotReady, cudaEventElapsedTime(&ms, start, end));
  OK(cudaEventSynchronize(end));
  OK(cudaEventElapsedTime(&ms, start, end));
  EXPECT(ms >= 1.0f && ms < 1.05f);
}

CASE(eventsMustBeTimedRecordedAndAlive) {
  cudaEvent_t recorded, unrecorded, untimed;
  float ms = 0;
  OK(cudaEventCreate(&recorded));
  OK(cudaEventCreate(&unrecorded));
  OK(cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming));
  OK(cudaEventRecord(recorded));
  OK(cudaEventRecord(untimed));
  OK(cudaEventQuery(unrecorded));
  OK(cudaThreadSynchronize());
  RETURNS(cudaErrorInvalidResourceHandle, cudaEventElapsedTime(&ms, recorded, unrecorded));
  RETURNS(cudaErrorInvalidResourceHandle, cudaEventElapsedTime(&ms, untimed, recorded));
  OK(cudaEventDestroy(recorded));
  RETURNS(cudaErrorInvalidResourceHandle, cudaEventRecord(recorded));
}

CASE(hostThreadsShareTheDevice) {
  std::vector<std::thread> threads;
  for (int amount = 1; amount <= 4; ++amount) {
    threads.emplace_back([amount] {
      int* sum = zeros<int>(1);
      for (int i = 0; i < 20; ++i) addTo<<<1, 1>>>(sum, amount);
      EXPECT(download(sum, 1)[0] == 20 * amount);
    });
  }
  for (std::thread& thread : threads) thread.join();
}

__global__ void addFloats(float* values) {
  values[0] += values[1];
}

CASE(theHostsRoundingModeIsItsOwn) {
  std::fesetround(FE_UPWARD);
  std::feclearexcept(FE_ALL_EXCEPT);
  float* values = upload<float>({1.0f, 0x1p-30f});
  addFloats<<<1, 1>>>(values);
  EXPECT(download(values, 1)[0] == 1.0f);
  EXPECT(std::fegetround() == FE_UPWARD && std::fetestexcept(FE_ALL_EXCEPT) == 0);
}

SCENARIO(leaveWorkQueued) {
  addTo<<<3, 32>>>(zeros<int>(32), 1);
  std::fflush(stdout);
  if (fork() == 0) std::exit(0);
  wait(nullptr);
}

SCENARIO(freeAfterExit) {
  std::atexit([] { std::puts(cudaGetErrorName(cudaFree(nullptr))); });
  OK(cudaFree(nullptr));
}

// The thread's own variables have been destroyed by then.
SCENARIO(launchAtExit) {
  static int* const values = zeros<int>(1);
  addTo<<<1, 1>>>(values, 1);
  std::atexit([] {
    addTo<<<1, 1>>>(values, 2);
    std::printf("%d\n", download(values, 1)[0]);
  });
}

SCENARIO(askForPropertiesOnly) {
  cudaDeviceProp p;
  OK(cudaGetDeviceProperties(&p, 0));
  std::printf("%d SMs\n", p.multiProcessorCount);
}

// Every row of the block adds up the same sums in place: a race that benchmark suites have, and
// that a chip hides, since all the warps' first loads are under way before any store.
__global__ void sumInEveryRow(int* sums, const int* terms, int count) {
  for (int i = 0; i < count; ++i) sums[threadIdx.x] += terms[i];
}

CASE(warpsAllLoadBeforeAnyStores) {
  int* sums = zeros<int>(32);
  sumInEveryRow<<<1, dim3(32, 8)>>>(sums, upload(Ints(100, 3)), 100);
  EXPECT(download(sums, 32) == Ints(32, 300));
}
