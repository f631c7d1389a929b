// What the examples share: error checks, copies, inputs, and the verdict.
#pragma once

#include <cuda_runtime.h>

#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <vector>

inline void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "CUDA error: %s\n", cudaGetErrorString(status));
  std::exit(2);
}

// Video memory that is freed at the end of its scope, and passes to a kernel as a plain pointer.
template <class T>
class DeviceArray {
 public:
  explicit DeviceArray(size_t count) : count_(count) {
    check(cudaMalloc(&data_, count * sizeof(T)));
    check(cudaMemset(data_, 0, count * sizeof(T)));
  }
  explicit DeviceArray(const std::vector<T>& values) : count_(values.size()) {
    check(cudaMalloc(&data_, count_ * sizeof(T)));
    check(cudaMemcpy(data_, values.data(), count_ * sizeof(T), cudaMemcpyHostToDevice));
  }
  ~DeviceArray() { cudaFree(data_); }
  DeviceArray(const DeviceArray&) = delete;
  DeviceArray& operator=(const DeviceArray&) = delete;

  operator T*() const { return data_; }

  // Waits for the kernels launched so far, and reports their errors.
  std::vector<T> toHost() const {
    check(cudaGetLastError());
    std::vector<T> values(count_);
    check(cudaMemcpy(values.data(), data_, count_ * sizeof(T), cudaMemcpyDeviceToHost));
    return values;
  }

 private:
  T* data_ = nullptr;
  size_t count_;
};

inline unsigned blocksFor(unsigned items, unsigned perBlock) {
  return (items + perBlock - 1) / perBlock;
}

// The same sequence on every host.
inline uint32_t randomBits() {
  static uint64_t state = 1;
  state = state * 6364136223846793005ULL + 1442695040888963407ULL;
  return static_cast<uint32_t>(state >> 32);
}

// From `low` up to, but not including, `high`.
template <class T>
T randomValue(double low, double high) {
  return static_cast<T>(low + (high - low) * (randomBits() / 4294967296.0));
}

template <class T>
std::vector<T> randomVector(size_t count, double low, double high) {
  std::vector<T> values(count);
  for (T& value : values) value = randomValue<T>(low, high);
  return values;
}

// Compares the GPU's results with the host's. The checksum covers every bit of the GPU's.
class Verdict {
 public:
  explicit Verdict(const char* name) : name_(name) {}

  template <class T>
  void equal(T actual, T expected) {
    record(actual, static_cast<double>(expected), actual == expected);
  }

  // The tolerance is relative for values above one, and absolute below.
  template <class T>
  void near(T actual, double expected, double tolerance) {
    record(actual, expected,
           std::fabs(actual - expected) <= tolerance * std::fmax(1.0, std::fabs(expected)));
  }

  template <class T>
  void equal(const std::vector<T>& actual, const std::vector<T>& expected) {
    for (size_t i = 0; i < expected.size(); ++i) equal(actual.at(i), expected[i]);
  }

  // Prints the one line of output, and returns the exit status.
  int report() const {
    if (wrong_ != 0 || count_ == 0) {
      std::printf("%s FAIL %zu of %zu values are wrong\n", name_, wrong_, count_);
      return 1;
    }
    std::printf("%s PASS %zu values, checksum %08x\n", name_, count_, checksum_);
    return 0;
  }

 private:
  template <class T>
  void record(T actual, double expected, bool right) {
    if (!right && wrong_++ == 0) {
      std::fprintf(stderr, "value %zu is %.17g, not %.17g\n", count_, static_cast<double>(actual),
                   expected);
    }
    const auto* bytes = reinterpret_cast<const unsigned char*>(&actual);
    for (size_t i = 0; i < sizeof actual; ++i) checksum_ = (checksum_ ^ bytes[i]) * 16777619U;
    ++count_;
  }

  const char* name_;
  size_t count_ = 0;
  size_t wrong_ = 0;
  uint32_t checksum_ = 2166136261U;  // FNV-1a
};
