// For the command line's tests. Prints its arguments, one to a line; the first chooses what else
// it does.
#include <unistd.h>

#include <cstdio>
#include <cstring>

constexpr int kBlocks = 20;
constexpr int kThreads = 64;

template <class Number>
__global__ void scale(Number* values, Number factor, Number offset) {
  const int i = blockIdx.x * kThreads + threadIdx.x;
  values[i] = values[i] * factor + offset;
}

__global__ void gather(float* values) {
  __shared__ float tile[4 * kThreads];
  tile[4 * threadIdx.x] = values[2 * threadIdx.x];
  __syncthreads();
  values[threadIdx.x] = tile[4 * (kThreads - 1 - threadIdx.x)];
}

int main(int argc, char** argv) {
  for (int i = 1; i < argc; ++i) printf("%s\n", argv[i]);
  const auto asked = [&](const char* word) { return argc > 1 && strcmp(argv[1], word) == 0; };

  float* values = nullptr;
  cudaMalloc(&values, kBlocks * kThreads * sizeof(double));
  if (asked("linger")) sleep(1);
  if (asked("wander") && chdir("/") != 0) return 1;
  if (asked("stray")) values += 1 << 26;
  if (asked("doubles")) scale<<<1, kThreads>>>(reinterpret_cast<double*>(values), 2.0, 1.0);

  scale<<<kBlocks, kThreads>>>(values, 2.0F, 1.0F);
  gather<<<1, kThreads>>>(values);
  scale<<<kBlocks / 2, kThreads>>>(values, 2.0F, 1.0F);
  cudaDeviceSynchronize();
  return asked("fail") ? 7 : 0;
}
