// Multiplies the same two matrices in two ways. Usage: matmul [SIZE]
#include "example.hpp"

constexpr int kTile = 16;

// Every multiply-add reads both of its operands from video memory.
__global__ void matmul_plain(const float* a, const float* b, float* c, int n) {
  const int row = blockIdx.y * kTile + threadIdx.y;
  const int column = blockIdx.x * kTile + threadIdx.x;
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += a[row * n + k] * b[k * n + column];
  c[row * n + column] = sum;
}

// The block loads a tile of each matrix with coalesced reads, and uses every value 16 times.
__global__ void matmul_tiled(const float* a, const float* b, float* c, int n) {
  __shared__ float tileA[kTile][kTile];
  __shared__ float tileB[kTile][kTile];
  const int x = threadIdx.x;
  const int y = threadIdx.y;
  const int row = blockIdx.y * kTile + y;
  const int column = blockIdx.x * kTile + x;
  float sum = 0;
  for (int first = 0; first < n; first += kTile) {
    tileA[y][x] = a[row * n + first + x];
    tileB[y][x] = b[(first + y) * n + column];
    __syncthreads();
    for (int k = 0; k < kTile; ++k) sum += tileA[y][k] * tileB[k][x];
    __syncthreads();
  }
  c[row * n + column] = sum;
}

int main(int argc, char** argv) {
  char* end = nullptr;
  const long size = argc > 1 ? std::strtol(argv[1], &end, 10) : 128;
  if (argc > 2 || (end && *end) || size < kTile || size > 4096 || size % kTile != 0) {
    std::fprintf(stderr, "usage: matmul [SIZE], a multiple of %d up to 4096\n", kTile);
    return 2;
  }
  const int n = static_cast<int>(size);
  const auto a = randomVector<float>(n * n, -1, 1);
  const auto b = randomVector<float>(n * n, -1, 1);
  DeviceArray<float> deviceA(a), deviceB(b), plain(n * n), tiled(n * n);

  const dim3 grid(n / kTile, n / kTile), block(kTile, kTile);
  matmul_plain<<<grid, block>>>(deviceA, deviceB, plain, n);
  matmul_tiled<<<grid, block>>>(deviceA, deviceB, tiled, n);

  std::vector<double> expected(n * n);
  for (int row = 0; row < n; ++row) {
    for (int k = 0; k < n; ++k) {
      const double factor = a[row * n + k];
      for (int column = 0; column < n; ++column)
        expected[row * n + column] += factor * b[k * n + column];
    }
  }
  Verdict verdict("matmul");
  for (const auto& c : {plain.toHost(), tiled.toHost()}) {
    for (int i = 0; i < n * n; ++i) verdict.near(c[i], expected[i], 2e-7 * n);
  }
  return verdict.report();
}
