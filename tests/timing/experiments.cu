// Kernels whose time can be worked out by hand. Usage: experiments NAME
// Each experiment launches its variants in the order that timing_test.cpp expects.
#include <cuda_fp16.h>

#include <cstdio>
#include <string>

constexpr int kSms = 16;
constexpr int kUnroll = 128;

__device__ float madChain(float x, float a, float b, int rounds) {
#pragma unroll 1
  for (int round = 0; round < rounds; ++round) {
#pragma unroll
    for (int i = 0; i < kUnroll; ++i) x = x * a + b;
  }
  return x;
}

// Factors that differ from thread to thread stay in registers.
__global__ void mads(float* out, int rounds) {
  const float t = threadIdx.x;
  out[blockIdx.x * blockDim.x + threadIdx.x] = madChain(t, t * 1e-3f, t + 1, rounds);
}

__global__ void madsAndMuls(float* out, int rounds) {
  const float t = threadIdx.x;
  const float a = t * 1e-3f;
  float x = t + 1;
  float y = t + 2;
#pragma unroll 1
  for (int round = 0; round < rounds; ++round) {
#pragma unroll
    for (int i = 0; i < kUnroll; ++i) {
      x = x * a + t;
      y = y * a;
    }
  }
  out[blockIdx.x * blockDim.x + threadIdx.x] = x + y;
}

__global__ void copy(float* out, const float* in, int offset, int stride) {
  const int i = (blockIdx.x * blockDim.x + threadIdx.x) * stride + offset;
  out[i] = in[i];
}

__global__ void readShared(float* out, int stride, int rounds) {
  __shared__ float words[16 * 17];
  const volatile float* word = &words[threadIdx.x % 16 * stride];
#pragma unroll 1
  for (int round = 0; round < rounds; ++round) {
#pragma unroll
    for (int i = 0; i < kUnroll; ++i) (void)*word;
  }
  out[threadIdx.x] = *word;
}

// A warp's lanes take their turns in `paths` groups.
__global__ void diverge(float* out, unsigned paths, int rounds) {
  const float t = threadIdx.x;
  float x = t;
#pragma unroll 1
  for (unsigned path = 0; path < paths; ++path) {
    if ((threadIdx.x & (paths - 1)) == path) x = madChain(x, t * 1e-3f, t + 1, rounds);
  }
  out[threadIdx.x] = x;
}

// Each step is one multiply-add of floats, or two of halves.
__device__ float multiplyAdd(float x, float a, float b) {
  return x * a + b;
}
__device__ half2 multiplyAdd(half2 x, half2 a, half2 b) {
  return __hfma2(x, a, b);
}

template <class Number>
__global__ void chain(Number* numbers, int rounds) {
  const Number a = numbers[1024 + threadIdx.x];
  const Number b = numbers[2048 + threadIdx.x];
  Number x = numbers[threadIdx.x];
#pragma unroll 1
  for (int round = 0; round < rounds; ++round) {
#pragma unroll
    for (int i = 0; i < kUnroll; ++i) x = multiplyAdd(x, a, b);
  }
  numbers[threadIdx.x] = x;
}

int main(int argc, char** argv) {
  constexpr int kWords = 1 << 20;
  float* in = nullptr;
  float* out = nullptr;
  cudaMalloc(&in, kWords * sizeof(float));
  cudaMalloc(&out, kWords * sizeof(float));

  const std::string name = argc == 2 ? argv[1] : "";
  if (name == "mad") {
    mads<<<3 * kSms, 256>>>(out, 64);
  } else if (name == "mad_mul") {
    madsAndMuls<<<2 * kSms, 256>>>(out, 16);
  } else if (name == "halves") {
    chain<<<1, 512>>>(out, 32);
    chain<<<1, 512>>>(reinterpret_cast<half2*>(out), 32);
  } else if (name == "copy") {
    copy<<<kWords / 256, 256>>>(out, in, 0, 1);
  } else if (name == "patterns") {
    for (const int offset : {0, 1, 8, 16}) copy<<<8, 256>>>(out, in, offset, 1);
    for (const int stride : {2, 32}) copy<<<8, 256>>>(out, in, 0, stride);
  } else if (name == "conflicts") {
    for (const int stride : {1, 2, 4, 16, 17}) readShared<<<1, 512>>>(out, stride, 64);
  } else if (name == "divergence") {
    for (const int paths : {1, 2, 4, 32}) diverge<<<1, 512>>>(out, paths, 32);
  } else if (name == "occupancy") {
    // Unused shared memory leaves room for 8, 6, 3, 2 and 1 blocks of one warp.
    for (const int kilobytes : {0, 2, 4, 6, 12}) mads<<<24 * kSms, 32, kilobytes * 1024>>>(out, 32);
  } else {
    std::printf("no such experiment\n");
    return 1;
  }
  return cudaDeviceSynchronize() == cudaSuccess ? 0 : 1;
}
