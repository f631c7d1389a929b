// What the kernels of saxpy, sgemm and reduce compute, as plain loops on the host. Prints the
// seconds of one pass over data that is already in place. Usage: native PROGRAM N
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <string_view>
#include <vector>

#include "tests/bench/limits/cpu_clock.hpp"

namespace {

using warploom::bench::cpuSeconds;

constexpr double kLeastSeconds = 0.02;
constexpr size_t kBlock = 256;

template <typename Work>
double secondsOfOnePass(const void* results, Work work) {
  const double start = cpuSeconds();
  for (int passes = 1;; ++passes) {
    work();
    asm volatile("" : : "r"(results) : "memory");  // or the compiler drops the unread work
    const double seconds = cpuSeconds() - start;
    if (seconds >= kLeastSeconds) return seconds / passes;
  }
}

double saxpy(size_t n) {
  const std::vector<float> x(n, 2);
  std::vector<float> y(n, 1);
  return secondsOfOnePass(y.data(), [&] {
    for (size_t i = 0; i < n; ++i) y[i] = 3 * x[i] + y[i];
  });
}

double sgemm(size_t n) {
  const std::vector<float> a(n * n, 2);
  const std::vector<float> b(n * n, 3);
  std::vector<float> c(n * n);
  return secondsOfOnePass(c.data(), [&] {
    for (size_t row = 0; row < n; ++row) {
      for (size_t column = 0; column < n; ++column) {
        float sum = 0;
        for (size_t k = 0; k < n; ++k) sum += a[row * n + k] * b[k * n + column];
        c[row * n + column] = sum;
      }
    }
  });
}

double reduce(size_t n) {
  const std::vector<int> in(n, 5);
  std::vector<int> sums((n + kBlock - 1) / kBlock);
  return secondsOfOnePass(sums.data(), [&] {
    for (size_t first = 0; first < n; first += kBlock) {
      sums[first / kBlock] =
          std::accumulate(in.data() + first, in.data() + std::min(n, first + kBlock), 0);
    }
  });
}

}  // namespace

int main(int argc, char** argv) {
  const std::string_view program = argc == 3 ? argv[1] : "";
  const long n = argc == 3 ? std::strtol(argv[2], nullptr, 10) : 0;
  const auto kernel = program == "saxpy"    ? saxpy
                      : program == "sgemm"  ? sgemm
                      : program == "reduce" ? reduce
                                            : nullptr;
  if (kernel == nullptr || n <= 0) {
    std::fputs("usage: native saxpy|sgemm|reduce N\n", stderr);
    return 2;
  }
  std::printf("%.9f\n", kernel(n));
  return 0;
}
