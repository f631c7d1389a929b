// Adds two vectors, and times the kernel with events.
#include "example.hpp"

__global__ void vector_add(const float* a, const float* b, float* sum, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) sum[i] = a[i] + b[i];
}

int main() {
  const int n = 50000;
  const auto a = randomVector<float>(n, -1, 1);
  const auto b = randomVector<float>(n, -100, 100);
  DeviceArray<float> deviceA(a), deviceB(b), deviceSum(n);

  cudaEvent_t start, stop;
  check(cudaEventCreate(&start));
  check(cudaEventCreate(&stop));
  check(cudaEventRecord(start));
  vector_add<<<blocksFor(n, 256), 256>>>(deviceA, deviceB, deviceSum, n);
  check(cudaEventRecord(stop));
  check(cudaEventSynchronize(stop));
  float milliseconds = 0;
  check(cudaEventElapsedTime(&milliseconds, start, stop));
  check(cudaEventDestroy(start));
  check(cudaEventDestroy(stop));

  Verdict verdict("vector_add");
  const auto sum = deviceSum.toHost();
  for (int i = 0; i < n; ++i) verdict.equal(sum[i], a[i] + b[i]);
  verdict.equal(milliseconds > 0, true);
  return verdict.report();
}
