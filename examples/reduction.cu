// Reduces an array to its 64-bit sum and its maximum, by a tree in dynamic shared memory.
#include <algorithm>
#include <numeric>

#include "example.hpp"

struct Sum {
  __device__ int64_t operator()(int64_t a, int64_t b) const { return a + b; }
};

struct Maximum {
  __device__ int64_t operator()(int64_t a, int64_t b) const { return a > b ? a : b; }
};

// Leaves one result for each block.
template <class T, class Combine>
__global__ void reduce(const T* in, int64_t* out, int n, int64_t identity, Combine combine) {
  extern __shared__ int64_t partial[];
  int64_t own = identity;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    own = combine(own, in[i]);
  }
  partial[threadIdx.x] = own;
  for (unsigned half = blockDim.x / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) {
      partial[threadIdx.x] = combine(partial[threadIdx.x], partial[threadIdx.x + half]);
    }
  }
  if (threadIdx.x == 0) out[blockIdx.x] = partial[0];
}

template <class Combine>
int64_t reduceOnDevice(const int* values, int n, int64_t identity) {
  const int blocks = 40, threads = 128;
  const size_t sharedBytes = threads * sizeof(int64_t);
  DeviceArray<int64_t> partials(blocks), result(1);
  reduce<int><<<blocks, threads, sharedBytes>>>(values, partials, n, identity, Combine{});
  reduce<int64_t><<<1, threads, sharedBytes>>>(partials, result, blocks, identity, Combine{});
  return result.toHost()[0];
}

int main() {
  const int n = 50003;
  const auto values = randomVector<int>(n, -2e9, 1e9);
  DeviceArray<int> deviceValues(values);

  Verdict verdict("reduction");
  verdict.equal(reduceOnDevice<Sum>(deviceValues, n, 0),
                std::accumulate(values.begin(), values.end(), int64_t{0}));
  verdict.equal<int64_t>(reduceOnDevice<Maximum>(deviceValues, n, INT64_MIN),
                         *std::max_element(values.begin(), values.end()));
  return verdict.report();
}
