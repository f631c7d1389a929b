// The device's maths library against the host's, in long double.
#include <cmath>
#include <cstdio>
#include <limits>

#include "cases.hpp"

constexpr int kPoints = 128;

template <class T, class Function>
__global__ void evaluate(Function function, T* values) {
  values[threadIdx.x] = function(values[threadIdx.x]);
}

template <class T, class Function, class Reference>
static void compare(const char* name, Function function, Reference reference, double low,
                    double high, double allowedUlps) {
  std::vector<T> in(kPoints);
  for (int i = 0; i < kPoints; ++i) in[i] = low + (high - low) * (i + 0.37) / kPoints;
  T* device = upload(in);
  evaluate<<<1, kPoints>>>(function, device);
  OK(cudaGetLastError());
  const std::vector<T> out = download(device, kPoints);
  for (int i = 0; i < kPoints; ++i) {
    const long double wanted = reference(in[i]);
    const long double ulp = std::ldexp(std::numeric_limits<T>::epsilon(), std::ilogb(wanted));
    const double ulps = std::abs(out[i] - wanted) / ulp;
    if (ulps <= allowedUlps) continue;
    std::printf("%s at %.17g is off by %g ulp\n", name, double(in[i]), ulps);
    return EXPECT(ulps <= allowedUlps);
  }
}

#define COMPARE(expression, ...)                              \
  compare<T>(                                                 \
      #expression, [] __device__(T x) { return expression; }, \
      [](long double x) { return expression; }, __VA_ARGS__)

// The bounds are OpenCL's, which libclc is written to.
template <class T>
static void compareAll() {
  COMPARE(std::sin(x), -10, 10, 4);
  COMPARE(std::cos(x), 1e3, 1e30, 4);
  COMPARE(std::tan(x), -10, 10, 5);
  COMPARE(std::asin(x), -1, 1, 4);
  COMPARE(std::atan2(x, 1 - x), -4, 4, 6);
  COMPARE(std::exp(x), -80, 80, 3);
  COMPARE(std::log(x), 0, 1000, 3);
  COMPARE(std::log2(x), 0, 4, 3);
  COMPARE(std::pow(x, x), 0, 20, 16);
  COMPARE(std::tanh(x), -4, 4, 5);
  COMPARE(std::erf(x), -3, 3, 16);
  COMPARE(std::cbrt(x), -100, 100, 2);
  COMPARE(std::sqrt(x), 0, 1000, 3);
  COMPARE(std::fmod(x, decltype(x)(0.75)), -100, 100, 0);
}

CASE(floatMaths) {
  compareAll<float>();
}

CASE(doubleMaths) {
  compareAll<double>();
}

__global__ void mixTypes(int two, float half, double* out) {
  int exponent = 0;
  out[0] = exp(two) + std::log2(two) + sqrt(two);
  out[1] = pow(half, two) + pow(two, 3.0) + powf(half, 3);
  out[2] = frexpf(half * 24, &exponent) + ldexp(half, two);
  out[2] += exponent;
}

CASE(mathsTakesMixedArguments) {
  double* device = zeros<double>(3);
  mixTypes<<<1, 1>>>(2, 0.5f, device);
  const std::vector<double> out = download(device, 3);
  EXPECT(std::abs(out[0] - (std::exp(2.0) + 1 + std::sqrt(2.0))) < 1e-14);
  EXPECT(std::abs(out[1] - 8.375) < 1e-6 && out[2] == 0.75 + 2 + 4);
}
