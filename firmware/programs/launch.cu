// The kernel that launch.c runs.
__constant__ float scale;

__global__ void saxpy(const float* x, float* y, unsigned count) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) y[i] = scale * x[i] + y[i];
}
