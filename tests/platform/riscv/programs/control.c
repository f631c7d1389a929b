// Recursion, jump tables, calls through pointers, longjmp, the heap, strings and C11's atomics.
#include <setjmp.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static jmp_buf escape;
static atomic_uint shared;

static int queens(int row, unsigned columns, unsigned left, unsigned right) {
  if (row == 8) return 1;
  int count = 0;
  for (unsigned open = ~(columns | left | right) & 255; open != 0; open &= open - 1) {
    const unsigned bit = open & -open;
    count += queens(row + 1, columns | bit, (left | bit) << 1, (right | bit) >> 1);
  }
  return count;
}

static unsigned update(unsigned n) {
  unsigned expected = n % 2 == 0 ? atomic_load(&shared) : n;
  switch (n % 7) {
    case 0: return atomic_fetch_add(&shared, n * 2654435761U);
    case 1: return atomic_fetch_xor(&shared, n << 9);
    case 2: return atomic_fetch_or(&shared, n);
    case 3: return atomic_fetch_and(&shared, ~n);
    case 4: return atomic_exchange(&shared, expected * 33);
    case 5: return atomic_compare_exchange_strong(&shared, &expected, ~expected) + expected;
    default: longjmp(escape, 1);
  }
}

static int compare(const void* a, const void* b) {
  return strcmp(a, b);
}

int main(void) {
  enum { kCount = 100, kLength = 13 };
  char(*texts)[kLength] = calloc(kCount, kLength);
  if (texts == NULL) return 1;
  for (volatile unsigned n = 0; n < kCount; ++n) {
    if (setjmp(escape) == 0) snprintf(texts[n], kLength, "%u", update(n));
  }
  qsort(texts, kCount, kLength, compare);
  for (int n = 0; n < kCount; ++n) printf("%s %lx\n", texts[n], strtoul(texts[n], NULL, 10));
  free(texts);
  return queens(0, 0, 0, 0);
}
