// The kernel that fault.c runs. Nothing stops it at the end of the buffer.
__global__ void number(unsigned* words) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  words[i] = i;
}
