// Gravity between all pairs of bodies: vector types, square roots and division.
#include "example.hpp"

constexpr int kThreads = 64;
constexpr float kSoftening = 0.01f;

// A body's w is its mass. The result's w is the potential.
__global__ void gravity(const float4* bodies, float4* fields, int n) {
  __shared__ float4 tile[kThreads];
  const int i = blockIdx.x * kThreads + threadIdx.x;
  const float4 self = bodies[i];
  float4 field = make_float4(0, 0, 0, 0);
  for (int first = 0; first < n; first += kThreads) {
    tile[threadIdx.x] = bodies[first + threadIdx.x];
    __syncthreads();
    for (int k = 0; k < kThreads; ++k) {
      const float4 other = tile[k];
      const float3 d = make_float3(other.x - self.x, other.y - self.y, other.z - self.z);
      const float squared = d.x * d.x + d.y * d.y + d.z * d.z + kSoftening;
      const float potential = other.w / sqrtf(squared);
      const float pull = potential / squared;
      field = make_float4(field.x + pull * d.x, field.y + pull * d.y, field.z + pull * d.z,
                          field.w - potential);
    }
    __syncthreads();
  }
  fields[i] = field;
}

int main() {
  const int n = 8 * kThreads;
  std::vector<float4> bodies(n);
  for (float4& body : bodies) {
    body = {randomValue<float>(-1, 1), randomValue<float>(-1, 1), randomValue<float>(-1, 1),
            randomValue<float>(0.001, 0.01)};
  }
  DeviceArray<float4> deviceBodies(bodies), deviceFields(n);
  gravity<<<n / kThreads, kThreads>>>(deviceBodies, deviceFields, n);

  Verdict verdict("nbody");
  const auto fields = deviceFields.toHost();
  for (int i = 0; i < n; ++i) {
    double x = 0, y = 0, z = 0, potential = 0;
    for (const float4& other : bodies) {
      const double dx = other.x - bodies[i].x, dy = other.y - bodies[i].y,
                   dz = other.z - bodies[i].z;
      const double distance = std::sqrt(dx * dx + dy * dy + dz * dz + kSoftening);
      const double pull = other.w / (distance * distance * distance);
      x += pull * dx;
      y += pull * dy;
      z += pull * dz;
      potential -= other.w / distance;
    }
    verdict.near(fields[i].x, x, 1e-5);
    verdict.near(fields[i].y, y, 1e-5);
    verdict.near(fields[i].z, z, 1e-5);
    verdict.near(fields[i].w, potential, 1e-5);
  }
  return verdict.report();
}
