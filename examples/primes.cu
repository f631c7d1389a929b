// The Miller-Rabin primality test: 64-bit remainders, early returns, continue and goto.
#include "example.hpp"

// Together these decide every 32-bit number.
__constant__ uint32_t witnesses[] = {2, 7, 61};

__device__ __noinline__ uint32_t multiplyModulo(uint32_t a, uint32_t b, uint32_t n) {
  return static_cast<uint64_t>(a) * b % n;
}

__device__ uint32_t powerModulo(uint32_t base, uint32_t exponent, uint32_t n) {
  uint32_t result = 1;
  for (; exponent != 0; exponent /= 2) {
    if (exponent % 2 != 0) result = multiplyModulo(result, base, n);
    base = multiplyModulo(base, base, n);
  }
  return result;
}

__device__ bool isPrime(uint32_t n) {
  if (n < 4) return n >= 2;
  if (n % 2 == 0 || n % 3 == 0) return false;
  const int twos = __ffs(n - 1) - 1;
  for (const uint32_t witness : witnesses) {
    if (witness % n == 0) continue;
    uint32_t x = powerModulo(witness, (n - 1) >> twos, n);
    if (x == 1) continue;
    for (int square = 0; square < twos; ++square) {
      if (x == n - 1) goto nextWitness;
      x = multiplyModulo(x, x, n);
    }
    return false;
  nextWitness:;
  }
  return true;
}

__global__ void test_primes(const uint32_t* numbers, uint8_t* prime) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  prime[i] = isPrime(numbers[i]);
}

bool isPrimeByDivision(uint32_t n) {
  for (uint64_t divisor = 2; divisor * divisor <= n; ++divisor) {
    if (n % divisor == 0) return false;
  }
  return n >= 2;
}

int main() {
  const int n = 192;
  std::vector<uint32_t> numbers(n);
  for (int i = 0; i < n; ++i) numbers[i] = i < 64 ? i : randomBits() | 1;
  numbers.back() = 3215031751;  // composite, but only the last witness can tell
  DeviceArray<uint32_t> deviceNumbers(numbers);
  DeviceArray<uint8_t> devicePrime(n);
  test_primes<<<n / 64, 64>>>(deviceNumbers, devicePrime);

  Verdict verdict("primes");
  const auto prime = devicePrime.toHost();
  for (int i = 0; i < n; ++i) verdict.equal<uint8_t>(prime[i], isPrimeByDivision(numbers[i]));
  return verdict.report();
}
