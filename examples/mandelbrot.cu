// Escape times of the Mandelbrot set: neighbouring threads leave the loop at different times.
// The arithmetic is fixed-point, so that the host can check every pixel exactly.
#include "example.hpp"

constexpr int kFractionBits = 24;
constexpr int kOne = 1 << kFractionBits;

struct View {
  int left, top, step;
  uint16_t width, height, iterations;
};

__host__ __device__ int multiply(int a, int b) {
  return static_cast<int>(static_cast<int64_t>(a) * b >> kFractionBits);
}

__host__ __device__ uint16_t escapeTime(const View& view, int column, int row) {
  const int cx = view.left + column * view.step;
  const int cy = view.top - row * view.step;
  int x = 0, y = 0;
  uint16_t time = 0;
  for (; time < view.iterations; ++time) {
    const int xx = multiply(x, x);
    const int yy = multiply(y, y);
    if (xx + yy > 4 * kOne) break;
    y = 2 * multiply(x, y) + cy;
    x = xx - yy + cx;
  }
  return time;
}

__global__ void mandelbrot(View view, uint16_t* times) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (column < view.width && row < view.height) {
    times[row * view.width + column] = escapeTime(view, column, row);
  }
}

int main() {
  const View view{-2 * kOne, kOne, kOne / 25, 70, 50, 48};
  DeviceArray<uint16_t> deviceTimes(view.width * view.height);
  mandelbrot<<<dim3(blocksFor(view.width, 8), blocksFor(view.height, 8)), dim3(8, 8)>>>(
      view, deviceTimes);

  Verdict verdict("mandelbrot");
  const auto times = deviceTimes.toHost();
  for (int i = 0; i < view.width * view.height; ++i) {
    verdict.equal(times[i], escapeTime(view, i % view.width, i / view.width));
  }
  return verdict.report();
}
