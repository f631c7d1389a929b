// Prices European options with the single-precision maths library.
#include "example.hpp"

struct Option {
  float spot, strike, years;
};

template <class T>
__host__ __device__ T normalBelow(T x) {
  return std::erfc(-x / std::sqrt(T(2))) / 2;
}

template <class T>
__host__ __device__ T callPrice(Option option, T rate, T volatility) {
  const T spot = option.spot, strike = option.strike, years = option.years;
  const T spread = volatility * std::sqrt(years);
  const T d = (std::log(spot / strike) + rate * years) / spread + spread / 2;
  return spot * normalBelow(d) - strike * std::exp(-rate * years) * normalBelow(d - spread);
}

__global__ void price(const Option* options, float* calls, int n, float rate, float volatility) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) calls[i] = callPrice(options[i], rate, volatility);
}

int main() {
  const int n = 4000;
  const float rate = 0.02f, volatility = 0.3f;
  std::vector<Option> options(n);
  for (Option& option : options) {
    option = {randomValue<float>(5, 30), randomValue<float>(1, 100), randomValue<float>(0.25, 10)};
  }
  DeviceArray<Option> deviceOptions(options);
  DeviceArray<float> deviceCalls(n);
  price<<<blocksFor(n, 128), 128>>>(deviceOptions, deviceCalls, n, rate, volatility);

  Verdict verdict("black_scholes");
  const auto calls = deviceCalls.toHost();
  for (int i = 0; i < n; ++i) {
    verdict.near(calls[i], callPrice<double>(options[i], rate, volatility), 2e-5);
  }
  return verdict.report();
}
