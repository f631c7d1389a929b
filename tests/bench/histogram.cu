// Two histograms of skewed values, by atomics: a coarse one in shared memory, and a fine one
// straight in global memory. Usage: histogram N
#include <cuda_runtime.h>

#include <cstdio>
#include <cstdlib>
#include <vector>

constexpr int kFineBins = 4096;
constexpr int kCoarseBins = 64;
constexpr int kBlock = 256;
constexpr int kPerThread = 4;

// The coarse bins follow the fine ones.
__global__ void histogram(int n, const unsigned* values, unsigned* bins) {
  __shared__ unsigned coarse[kCoarseBins];
  if (threadIdx.x < kCoarseBins) coarse[threadIdx.x] = 0;
  __syncthreads();
  for (int i = blockIdx.x * kBlock + threadIdx.x; i < n; i += gridDim.x * kBlock) {
    const unsigned value = values[i];
    atomicAdd(&bins[value], 1U);
    atomicAdd(&coarse[value / (kFineBins / kCoarseBins)], 1U);
  }
  __syncthreads();
  if (threadIdx.x < kCoarseBins) atomicAdd(&bins[kFineBins + threadIdx.x], coarse[threadIdx.x]);
}

int main(int argc, char** argv) {
  const int n = argc > 1 ? atoi(argv[1]) : 16384;
  if (n <= 0) {
    printf("usage: histogram N\n");
    return 2;
  }
  std::vector<unsigned> values(n), expected(kFineBins + kCoarseBins), bins(expected.size());
  unsigned state = 88675123U;
  for (unsigned& value : values) {
    state = state * 1664525U + 1013904223U;
    const unsigned uniform = state >> 20;
    value = uniform * uniform / kFineBins;
    expected[value]++;
    expected[kFineBins + value / (kFineBins / kCoarseBins)]++;
  }

  const size_t binBytes = bins.size() * sizeof(unsigned);
  unsigned *deviceValues = nullptr, *deviceBins = nullptr;
  cudaMalloc((void**)&deviceValues, n * sizeof(unsigned));
  cudaMalloc((void**)&deviceBins, binBytes);
  cudaMemcpy(deviceValues, values.data(), n * sizeof(unsigned), cudaMemcpyHostToDevice);
  cudaMemcpy(deviceBins, bins.data(), binBytes, cudaMemcpyHostToDevice);
  const int blocks = (n + kBlock * kPerThread - 1) / (kBlock * kPerThread);
  histogram<<<blocks, kBlock>>>(n, deviceValues, deviceBins);
  const cudaError_t error = cudaMemcpy(bins.data(), deviceBins, binBytes, cudaMemcpyDeviceToHost);
  const bool passed = error == cudaSuccess && bins == expected;
  printf("histogram %s n=%d\n", passed ? "PASS" : "FAIL", n);
  return passed ? 0 : 1;
}
