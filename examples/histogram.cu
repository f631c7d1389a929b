// Counts bytes with atomics: in shared memory for each block, then in a __device__ array.
#include "example.hpp"

constexpr int kBins = 256;

__device__ unsigned bins[kBins];

__global__ void histogram(const uchar4* data, int n) {
  __shared__ unsigned blockBins[kBins];
  for (int bin = threadIdx.x; bin < kBins; bin += blockDim.x) blockBins[bin] = 0;
  __syncthreads();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    const uchar4 bytes = data[i];
    atomicAdd(&blockBins[bytes.x], 1);
    atomicAdd(&blockBins[bytes.y], 1);
    atomicAdd(&blockBins[bytes.z], 1);
    atomicAdd(&blockBins[bytes.w], 1);
  }
  __syncthreads();
  for (int bin = threadIdx.x; bin < kBins; bin += blockDim.x) {
    if (blockBins[bin] != 0) atomicAdd(&bins[bin], blockBins[bin]);
  }
}

int main() {
  const int n = 30000;
  std::vector<unsigned> expected(kBins);
  const auto nextByte = [&] {
    const uint32_t bits = randomBits();
    const uint8_t byte = bits & bits >> 8;  // skewed, so that threads collide
    ++expected[byte];
    return byte;
  };
  std::vector<uchar4> data(n);
  for (uchar4& bytes : data) bytes = {nextByte(), nextByte(), nextByte(), nextByte()};

  DeviceArray<uchar4> deviceData(data);
  histogram<<<24, 192>>>(deviceData, n);
  check(cudaGetLastError());
  std::vector<unsigned> counts(kBins);
  check(cudaMemcpyFromSymbol(counts.data(), bins, kBins * sizeof(unsigned)));

  Verdict verdict("histogram");
  verdict.equal(counts, expected);
  return verdict.report();
}
