__global__ void square(unsigned* numbers) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  numbers[i] *= numbers[i];
}
