// Four lanes of each block's first warp wait for a flag that nobody sets, and its second for them.
__global__ void hang(volatile int* flag) {
  if (threadIdx.x < 4) {
    while (*flag == 0) continue;
  }
  __syncthreads();
  flag[1] = 1;
}

__global__ void stray(int* unmapped) {
  if (blockIdx.x == 1 && threadIdx.x == 37) unmapped[4] = 1;
}
