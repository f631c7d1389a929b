// Ordinary integer work for the board's CPU: a sieve, a sort, a CRC and a matrix product.
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { kRounds = 100, kLimit = 100000, kKeys = 4096, kSide = 48 };

static bool countsPrimes(void) {
  static bool composite[kLimit];
  memset(composite, 0, sizeof composite);
  int primes = 0;
  for (int n = 2; n < kLimit; ++n) {
    if (composite[n]) continue;
    ++primes;
    for (int multiple = 2 * n; multiple < kLimit; multiple += n) composite[multiple] = true;
  }
  return primes == 9592;
}

static int compare(const void* a, const void* b) {
  return *(const int*)a - *(const int*)b;
}

static bool sorts(int round) {
  static int keys[kKeys];
  for (int n = 0; n < kKeys; ++n) keys[n] = (n * 1237 + round) % kKeys;
  qsort(keys, kKeys, sizeof keys[0], compare);
  for (int n = 0; n < kKeys; ++n) {
    if (keys[n] != n) return false;
  }
  return true;
}

static uint32_t addToCrc(uint32_t crc, uint32_t word) {
  crc ^= word;
  for (int bit = 0; bit < 32; ++bit) crc = crc >> 1 ^ (crc & 1 ? 0xedb88320 : 0);
  return crc;
}

// Any message followed by its CRC-32 leaves the same residue.
static bool checksums(int round) {
  uint32_t crc = ~0U;
  for (int n = 0; n < kKeys; ++n) crc = addToCrc(crc, n * round);
  return addToCrc(crc, ~crc) == 0xdebb20e3;
}

static bool multiplies(int round) {
  static int a[kSide][kSide];
  static int b[kSide][kSide];
  for (int n = 0; n < kSide * kSide; ++n) {
    a[n / kSide][n % kSide] = n / kSide + round;
    b[n / kSide][n % kSide] = n % kSide;
  }
  for (int row = 0; row < kSide; ++row) {
    for (int column = 0; column < kSide; ++column) {
      int sum = 0;
      for (int k = 0; k < kSide; ++k) sum += a[row][k] * b[k][column];
      if (sum != kSide * (row + round) * column) return false;
    }
  }
  return true;
}

int main(void) {
  for (int round = 0; round < kRounds; ++round) {
    if (!countsPrimes() || !sorts(round) || !checksums(round) || !multiplies(round)) return 1;
  }
  uint32_t instructions = 0;
  __asm__ volatile("csrr %0, instret" : "=r"(instructions));
  printf("cpu PASS %" PRIu32 "\n", instructions);
  return 0;
}
