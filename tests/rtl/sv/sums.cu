// Two sums that need the sticky bit and ties to even, in a warp whose last lane is masked off.
#include <cstdio>

constexpr int kCount = 31;

__global__ void add(float* sums, float one, float halfUlp, float tiny) {
  if (threadIdx.x >= kCount) return;
  // Its constant gives the last lane a result that only the mask hides.
  const unsigned at = 2 * (kCount - 1 - threadIdx.x);
  sums[at] = __fadd_rn(one, halfUlp);
  sums[at + 1] = __fadd_ru(one, tiny);
}

int main() {
  float sums[2 * kCount];
  float* onDevice = nullptr;
  cudaMalloc(&onDevice, sizeof(sums));
  add<<<1, 32>>>(onDevice, 1, 0x1p-24F, 0x1p-60F);
  if (cudaMemcpy(sums, onDevice, sizeof(sums), cudaMemcpyDeviceToHost) != cudaSuccess) return 1;
  std::printf("%a %a\n", sums[0], sums[1]);
}
