// Bitonic sort. One function compares and swaps, whether its pointer is shared or global.
#include <algorithm>

#include "example.hpp"

constexpr int kThreads = 128;
constexpr int kKeysPerBlock = 2 * kThreads;

// keys[0] is key number `first` of the whole array. Runs of length `run` rise and fall in turn.
__device__ __noinline__ void orderPair(int* keys, unsigned first, unsigned run, unsigned stride) {
  const unsigned pair = blockIdx.x * kThreads + threadIdx.x;
  const unsigned low = 2 * pair - pair % stride;
  int* a = keys + (low - first);
  int* b = a + stride;
  if ((*a > *b) == ((low & run) == 0)) {
    const int kept = *a;
    *a = *b;
    *b = kept;
  }
}

// A long stride takes one step in place. Once pairs lie within a block, it takes all that are left
// in shared memory.
__global__ void merge(int* keys, unsigned run, unsigned stride) {
  __shared__ int tile[kKeysPerBlock];
  const bool inTile = stride < kKeysPerBlock;
  const unsigned first = inTile ? blockIdx.x * kKeysPerBlock : 0;
  if (inTile) {
    for (int i = threadIdx.x; i < kKeysPerBlock; i += kThreads) tile[i] = keys[first + i];
  }
  do {
    __syncthreads();
    orderPair(inTile ? tile : keys, first, run, stride);
    stride /= 2;
  } while (inTile && stride > 0);
  if (!inTile) return;
  __syncthreads();
  for (int i = threadIdx.x; i < kKeysPerBlock; i += kThreads) keys[first + i] = tile[i];
}

int main() {
  const unsigned n = 2048;
  auto keys = randomVector<int>(n, -1e6, 1e6);
  DeviceArray<int> deviceKeys(keys);
  for (unsigned run = 2; run <= n; run *= 2) {
    for (unsigned stride = run / 2;; stride /= 2) {
      merge<<<n / kKeysPerBlock, kThreads>>>(deviceKeys, run, stride);
      if (stride < kKeysPerBlock) break;
    }
  }

  Verdict verdict("bitonic_sort");
  std::sort(keys.begin(), keys.end());
  verdict.equal(deviceKeys.toHost(), keys);
  return verdict.report();
}
