// One warp loads, computes and stores: little enough to follow in a waveform. It does so twice,
// so that the second launch finds its code in the cache and its pages in the TLB.
#include "example.hpp"

__global__ void one_warp(const float* in, float* out) {
  out[threadIdx.x] = 2 * in[threadIdx.x];
}

int main() {
  const int n = 32;
  const auto values = randomVector<float>(n, -1, 1);
  DeviceArray<float> in(values), out(n);
  for (int launch = 0; launch < 2; ++launch) one_warp<<<1, n>>>(in, out);

  Verdict verdict("one_warp");
  const auto doubled = out.toHost();
  for (int i = 0; i < n; ++i) verdict.equal(doubled[i], 2 * values[i]);
  return verdict.report();
}
