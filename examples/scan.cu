// Exclusive prefix sums by Blelloch's up-sweep and down-sweep, applied again to the blocks' totals.
#include "example.hpp"

constexpr int kThreads = 128;
constexpr int kItems = 2 * kThreads;

__global__ void scan_blocks(unsigned* values, unsigned* totals, int n) {
  __shared__ unsigned tree[kItems];
  const int first = blockIdx.x * kItems;
  for (int i = threadIdx.x; i < kItems; i += kThreads)
    tree[i] = first + i < n ? values[first + i] : 0;

  for (int stride = 1; stride < kItems; stride *= 2) {
    __syncthreads();
    const int right = (threadIdx.x + 1) * 2 * stride - 1;
    if (right < kItems) tree[right] += tree[right - stride];
  }
  if (threadIdx.x == 0) {
    totals[blockIdx.x] = tree[kItems - 1];
    tree[kItems - 1] = 0;
  }
  for (int stride = kItems / 2; stride > 0; stride /= 2) {
    __syncthreads();
    const int right = (threadIdx.x + 1) * 2 * stride - 1;
    if (right >= kItems) continue;
    const unsigned left = tree[right - stride];
    tree[right - stride] = tree[right];
    tree[right] += left;
  }
  __syncthreads();
  for (int i = threadIdx.x; i < kItems && first + i < n; i += kThreads) values[first + i] = tree[i];
}

__global__ void add_offsets(unsigned* values, const unsigned* offsets, int n) {
  const int i = blockIdx.x * kItems + threadIdx.x;
  if (i < n) values[i] += offsets[blockIdx.x];
}

void scan(unsigned* values, int n) {
  const int blocks = blocksFor(n, kItems);
  DeviceArray<unsigned> totals(blocks);
  scan_blocks<<<blocks, kThreads>>>(values, totals, n);
  if (blocks == 1) return;
  scan(totals, blocks);
  add_offsets<<<blocks, kItems>>>(values, totals, n);
}

int main() {
  const int n = 20000;
  const auto values = randomVector<unsigned>(n, 0, 1000);
  DeviceArray<unsigned> deviceValues(values);
  scan(deviceValues, n);

  Verdict verdict("scan");
  const auto sums = deviceValues.toHost();
  unsigned sum = 0;
  for (int i = 0; i < n; sum += values[i++]) verdict.equal(sums[i], sum);
  return verdict.report();
}
