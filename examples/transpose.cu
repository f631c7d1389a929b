// Transposes matrices of 8- to 64-bit elements through a tile in shared memory.
#include "example.hpp"

constexpr int kTile = 16;

template <class T>
__global__ void transpose(const T* in, T* out, int width, int height) {
  __shared__ T tile[kTile][kTile + 1];  // The padding spreads a column over the banks.
  const int left = blockIdx.x * kTile;
  const int top = blockIdx.y * kTile;
  const int x = threadIdx.x;
  const int y = threadIdx.y;
  if (left + x < width && top + y < height) tile[y][x] = in[(top + y) * width + left + x];
  __syncthreads();
  if (left + y < width && top + x < height) out[(left + y) * height + top + x] = tile[x][y];
}

template <class T>
void run(Verdict& verdict, int width, int height, double limit) {
  const auto in = randomVector<T>(width * height, -limit, limit);
  DeviceArray<T> deviceIn(in), deviceOut(in.size());
  const dim3 grid(blocksFor(width, kTile), blocksFor(height, kTile));
  transpose<T><<<grid, dim3(kTile, kTile)>>>(deviceIn, deviceOut, width, height);
  const auto out = deviceOut.toHost();
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) verdict.equal(out[x * height + y], in[y * width + x]);
  }
}

int main() {
  Verdict verdict("transpose");
  run<int8_t>(verdict, 70, 45, 127);
  run<int16_t>(verdict, 33, 90, 32767);
  run<float>(verdict, 160, 96, 1);
  run<int64_t>(verdict, 50, 50, 9e18);
  return verdict.report();
}
