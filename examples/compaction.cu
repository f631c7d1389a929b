// Keeps the values above a threshold. A warp votes, and one lane reserves room for all of it.
#include <algorithm>

#include "example.hpp"

constexpr unsigned kAllLanes = 0xffffffff;

__device__ unsigned keptCount;

__global__ void keep_above(const float* in, float* out, int n, float threshold) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const bool keep = i < n && in[i] > threshold;
  if (!__any_sync(kAllLanes, keep)) return;

  const unsigned keepers = __ballot_sync(kAllLanes, keep);
  const unsigned lane = threadIdx.x % 32;
  unsigned first = 0;
  if (lane == 0) first = atomicAdd(&keptCount, __popc(keepers));
  first = __shfl_sync(kAllLanes, first, 0);
  if (keep) out[first + __popc(keepers & ((1U << lane) - 1))] = in[i];
}

int main() {
  const int n = 30001;
  const float threshold = 0.9f;
  const auto values = randomVector<float>(n, 0, 1);
  DeviceArray<float> in(values), out(n);
  keep_above<<<blocksFor(n, 256), 256>>>(in, out, n, threshold);

  auto kept = out.toHost();
  unsigned count = 0;
  check(cudaMemcpyFromSymbol(&count, keptCount, sizeof count));
  std::vector<float> expected;
  for (const float value : values) {
    if (value > threshold) expected.push_back(value);
  }

  // Warps reserve their room in any order.
  kept.resize(expected.size());
  std::sort(kept.begin(), kept.end());
  std::sort(expected.begin(), expected.end());
  Verdict verdict("compaction");
  verdict.equal<size_t>(count, expected.size());
  verdict.equal(kept, expected);
  return verdict.report();
}
