// A small kernel that gives every unit of an SM, and every cause of a stall, something to do.
#include <cstdio>

__constant__ float weights[4] = {1, 2, 3, 4};

__global__ void every_unit(float* data, int* count) {
  __shared__ float tile[256];
  const int t = threadIdx.x;
  const int i = blockIdx.x * blockDim.x + t;
  tile[4 * t] = data[i] * weights[t % 4];
  __syncthreads();
  float x = __sinf(tile[4 * (63 - t)]) + __cosf(tile[4 * t]);
  for (int round = 0; round < t % 3; ++round) x = x * x + 1;
  data[256 + 3 * i] = static_cast<float>(x * 0.1);
  if (t % 16 == 0) atomicAdd(count, 1);
}

int main() {
  float values[256] = {};
  float* data = nullptr;
  int* count = nullptr;
  cudaMalloc(&data, 4 * sizeof values);
  cudaMalloc(&count, sizeof *count);
  cudaMemcpy(data, values, sizeof values, cudaMemcpyHostToDevice);
  cudaMemset(count, 0, sizeof *count);
  every_unit<<<3, 64>>>(data, count);
  int counted = 0;
  cudaMemcpy(&counted, count, sizeof counted, cudaMemcpyDeviceToHost);
  std::printf("%d\n", counted);
  return counted == 12 ? 0 : 1;
}
