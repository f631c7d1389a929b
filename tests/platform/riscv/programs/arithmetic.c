// Leans on the compiler's library: 64-bit division, software floating point, and their printing.
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

static uint64_t state = 1;

static uint64_t next(void) {
  state = state * 6364136223846793005U + 1442695040888963407U;
  return state ^ state >> 29;
}

int main(void) {
  for (int shift = 0; shift < 60; ++shift) {
    const int64_t a = (int64_t)next();
    const int64_t b = (int64_t)next() >> shift | 2;
    printf("%" PRId64 " %" PRId64 " %" PRIu64 " %d %d\n", a / b, a % b, (uint64_t)a * (uint64_t)b,
           (int8_t)a / (int16_t)b, (uint8_t)a % (uint16_t)b);
    const double x = (double)a / (double)b;
    printf("%.17g %.17g %.17g %a\n", sqrt(fabs(x)), sin(x), log1p(x * x),
           (double)((float)x * 0.3F));
  }
  return (int)(next() % 50) + 3;
}
