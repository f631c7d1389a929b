// Steps of the Collatz sequence, one start for each thread: neighbours branch apart at every step,
// and leave the loop at different times. Usage: collatz N
#include <cuda_runtime.h>

#include <cstdio>
#include <cstdlib>
#include <vector>

// Below 2^32 for every start under 100,000.
constexpr unsigned kStarts = 99991;

__host__ __device__ unsigned walk(unsigned value) {
  unsigned digest = 0;
  while (value != 1) {
    if (value % 2 == 1) {
      value = 3 * value + 1;
      digest += value;
    } else {
      while (value % 2 == 0) value /= 2;
      digest ^= value << 3;
    }
  }
  return digest;
}

__global__ void collatz(int n, unsigned* digests) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) digests[i] = walk(i % kStarts + 1);
}

int main(int argc, char** argv) {
  const int n = argc > 1 ? atoi(argv[1]) : 4096;
  if (n <= 0) {
    printf("usage: collatz N\n");
    return 2;
  }
  std::vector<unsigned> digests(n);
  unsigned* device = nullptr;
  cudaMalloc((void**)&device, n * sizeof(unsigned));
  collatz<<<(n + 127) / 128, 128>>>(n, device);
  const cudaError_t error =
      cudaMemcpy(digests.data(), device, n * sizeof(unsigned), cudaMemcpyDeviceToHost);
  int bad = 0;
  for (int i = 0; i < n; i++) bad += digests[i] != walk(i % kStarts + 1);
  const bool passed = error == cudaSuccess && bad == 0;
  printf("collatz %s n=%d mismatches=%d\n", passed ? "PASS" : "FAIL", n, bad);
  return passed ? 0 : 1;
}
