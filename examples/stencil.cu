// Diffuses heat through a box with a 7-point stencil. Blocks are 3D; a struct describes the box.
#include <utility>

#include "example.hpp"

struct Box {
  int3 size;
  float rate;

  __host__ __device__ int index(int x, int y, int z) const { return (z * size.y + y) * size.x + x; }

  // The walls keep their temperature.
  template <class T>
  __host__ __device__ T next(const T* heat, int x, int y, int z) const {
    const T here = heat[index(x, y, z)];
    if (x == 0 || y == 0 || z == 0) return here;
    if (x == size.x - 1 || y == size.y - 1 || z == size.z - 1) return here;
    const T around = heat[index(x - 1, y, z)] + heat[index(x + 1, y, z)] +
                     heat[index(x, y - 1, z)] + heat[index(x, y + 1, z)] +
                     heat[index(x, y, z - 1)] + heat[index(x, y, z + 1)];
    return here + rate * (around - 6 * here);
  }
};

// Tesla's grids are flat, so each block walks along z.
__global__ void diffuse(Box box, const float* in, float* out) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= box.size.x || y >= box.size.y) return;
  for (int z = threadIdx.z; z < box.size.z; z += blockDim.z) {
    out[box.index(x, y, z)] = box.next(in, x, y, z);
  }
}

int main() {
  const Box box{{32, 22, 13}, 0.1f};
  const int cells = box.index(0, 0, box.size.z), steps = 2;
  const auto start = randomVector<float>(cells, 0, 100);

  DeviceArray<float> first(start), second(cells);
  DeviceArray<float>*in = &first, *out = &second;
  const dim3 block(16, 4, 3);
  const dim3 grid(blocksFor(box.size.x, block.x), blocksFor(box.size.y, block.y));
  std::vector<double> expected(start.begin(), start.end());
  for (int step = 0; step < steps; ++step) {
    diffuse<<<grid, block>>>(box, *in, *out);
    std::swap(in, out);

    const std::vector<double> before = expected;
    for (int i = 0; i < cells; ++i) {
      const int row = i / box.size.x;
      expected[i] = box.next(before.data(), i % box.size.x, row % box.size.y, row / box.size.y);
    }
  }

  Verdict verdict("stencil");
  const auto heat = in->toHost();
  for (int i = 0; i < cells; ++i) verdict.near(heat[i], expected[i], 1e-5);
  return verdict.report();
}
