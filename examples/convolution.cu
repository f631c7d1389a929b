// Filters an 8-bit image with 5x5 signed 16-bit weights that lie in constant memory.
#include "example.hpp"

constexpr int kRadius = 2;
constexpr int kSide = 2 * kRadius + 1;
constexpr int kTile = 16;
constexpr int kApron = kTile + 2 * kRadius;

__constant__ int16_t weights[kSide * kSide];
__constant__ int divisor;

__host__ __device__ int limit(int value, int last) {
  return value < 0 ? 0 : value > last ? last : value;
}

__global__ void convolve(const uint8_t* in, uint8_t* out, int2 size) {
  __shared__ uint8_t tile[kApron][kApron];
  const int left = blockIdx.x * kTile;
  const int top = blockIdx.y * kTile;
  for (int i = threadIdx.y * kTile + threadIdx.x; i < kApron * kApron; i += kTile * kTile) {
    const int x = limit(left + i % kApron - kRadius, size.x - 1);
    const int y = limit(top + i / kApron - kRadius, size.y - 1);
    tile[i / kApron][i % kApron] = in[y * size.x + x];
  }
  __syncthreads();

  const int x = left + threadIdx.x;
  const int y = top + threadIdx.y;
  if (x >= size.x || y >= size.y) return;
  int sum = 0;
  for (int dy = 0; dy < kSide; ++dy) {
    for (int dx = 0; dx < kSide; ++dx) {
      sum += weights[dy * kSide + dx] * tile[threadIdx.y + dy][threadIdx.x + dx];
    }
  }
  out[y * size.x + x] = limit(128 + sum / divisor, 255);
}

int main() {
  const int width = 120, height = 75, hostDivisor = 900;
  const auto image = randomVector<uint8_t>(width * height, 0, 256);
  const auto hostWeights = randomVector<int16_t>(kSide * kSide, -300, 300);
  check(cudaMemcpyToSymbol(weights, hostWeights.data(), kSide * kSide * sizeof(int16_t)));
  check(cudaMemcpyToSymbol(divisor, &hostDivisor, sizeof hostDivisor));

  DeviceArray<uint8_t> in(image), out(image.size());
  const dim3 grid(blocksFor(width, kTile), blocksFor(height, kTile));
  convolve<<<grid, dim3(kTile, kTile)>>>(in, out, make_int2(width, height));

  Verdict verdict("convolution");
  const auto filtered = out.toHost();
  for (int i = 0; i < width * height; ++i) {
    int sum = 0;
    for (int tap = 0; tap < kSide * kSide; ++tap) {
      const int x = limit(i % width + tap % kSide - kRadius, width - 1);
      const int y = limit(i / width + tap / kSide - kRadius, height - 1);
      sum += hostWeights[tap] * image[y * width + x];
    }
    verdict.equal<int>(filtered[i], limit(128 + sum / hostDivisor, 255));
  }
  return verdict.report();
}
