// N launches of one warp that counts them, or with no N one launch of an empty kernel.
// Usage: launches [N]
#include <cuda_runtime.h>

#include <cstdio>
#include <cstdlib>

__global__ void empty() {}

__global__ void count(int* counts) { counts[threadIdx.x]++; }

bool countsTo(int n) {
  int counts[32] = {};
  int* device = nullptr;
  cudaMalloc((void**)&device, sizeof counts);
  cudaMemcpy(device, counts, sizeof counts, cudaMemcpyHostToDevice);
  for (int i = 0; i < n; i++) count<<<1, 32>>>(device);
  if (cudaMemcpy(counts, device, sizeof counts, cudaMemcpyDeviceToHost) != cudaSuccess) return false;
  for (const int counted : counts) {
    if (counted != n) return false;
  }
  return true;
}

int main(int argc, char** argv) {
  const int n = argc > 1 ? atoi(argv[1]) : 0;
  if (n <= 0) empty<<<1, 32>>>();
  const bool passed = n > 0 ? countsTo(n) : cudaDeviceSynchronize() == cudaSuccess;
  printf("launches %s n=%d\n", passed ? "PASS" : "FAIL", n);
  return passed ? 0 : 1;
}
