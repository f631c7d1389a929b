// Linked into a benchmark with --wrap for main and for each CUDA call, this prints the time that
// main spends outside those calls: the program's own host code, which no simulator can shorten.
#include <cstddef>
#include <cstdio>

#include "tests/bench/limits/cpu_clock.hpp"

namespace {

using warploom::bench::cpuSeconds;

struct Dim3 {
  unsigned x, y, z;
};

double secondsInCalls = 0;

template <typename... Arguments>
int clocked(int (*call)(Arguments...), Arguments... arguments) {
  const double start = cpuSeconds();
  const int error = call(arguments...);
  secondsInCalls += cpuSeconds() - start;
  return error;
}

}  // namespace

// Weak, because the linker resolves __real_X only for the calls that this program makes.
#define WRAP(name, parameters, ...)                           \
  [[gnu::weak]] int __real_##name parameters;                 \
  int __wrap_##name parameters {                              \
    return clocked(__real_##name __VA_OPT__(, ) __VA_ARGS__); \
  }

extern "C" {

WRAP(cudaMalloc, (void** pointer, size_t bytes), pointer, bytes)
WRAP(cudaFree, (void* pointer), pointer)
WRAP(cudaMemcpy, (void* to, const void* from, size_t bytes, int kind), to, from, bytes, kind)
WRAP(cudaGetLastError, ())
WRAP(cudaLaunchKernel,
     (const void* kernel, Dim3 grid, Dim3 block, void** arguments, size_t shared, void* stream),
     kernel, grid, block, arguments, shared, stream)

int __real_main(int argc, char** argv);

int __wrap_main(int argc, char** argv) {
  const double start = cpuSeconds();
  const int status = __real_main(argc, argv);
  std::printf("host seconds %.6f\n", cpuSeconds() - start - secondsInCalls);
  return status;
}
}
