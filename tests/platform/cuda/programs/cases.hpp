// One CUDA program holds every case, and runs the one that its argument names.
#pragma once

#include <cuda_runtime.h>

#include <vector>

// A case checks itself, and is run in both modes. A scenario is for a test that looks at its
// standard error, exit status or statistics.
#define CASE(name) DEFINE_CASE(name, true)
#define SCENARIO(name) DEFINE_CASE(name, false)
#define DEFINE_CASE(name, listed)                           \
  static void name();                                       \
  static const bool name##Added = add(#name, name, listed); \
  static void name()

#define EXPECT(...) expect((__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)
#define RETURNS(code, ...) expectCode(code, (__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)
#define OK(...) RETURNS(cudaSuccess, __VA_ARGS__)

bool add(const char* name, void (*body)(), bool listed);
void expect(bool holds, const char* text, const char* file, int line);
void expectCode(cudaError_t wanted, cudaError_t got, const char* text, const char* file, int line);

template <class T>
T* upload(const std::vector<T>& values) {
  T* device = nullptr;
  OK(cudaMalloc(&device, values.size() * sizeof(T)));
  OK(cudaMemcpy(device, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice));
  return device;
}

template <class T>
T* zeros(size_t count) {
  return upload(std::vector<T>(count));
}

template <class T>
std::vector<T> download(const T* device, size_t count) {
  std::vector<T> values(count);
  OK(cudaMemcpy(values.data(), device, count * sizeof(T), cudaMemcpyDeviceToHost));
  return values;
}

using Ints = std::vector<int>;
