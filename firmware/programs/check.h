// How the programs check themselves: a failure names its line, and ends the program with status 1.
#pragma once

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#include "firmware/board/board.h"

#define CHECK(condition) check(condition, #condition, __FILE_NAME__, __LINE__)

static inline void check(bool holds, const char* condition, const char* file, int line) {
  if (holds) return;
  printf("FAILED at %s:%d: %s\n", file, line, condition);
  exit(EXIT_FAILURE);
}

// For a condition that the GPU makes true in its own time, which is less than a second.
#define POLL_UNTIL(condition)                                               \
  for (const uint64_t limit = boardMicroseconds() + 1000000; !(condition);) \
  check(boardMicroseconds() < limit, #condition, __FILE_NAME__, __LINE__)

// For the loader's calls, which say what is wrong.
#define CHECK_LOADER(module, call) \
  check((call) == WL_OK || (puts((module)->problem), false), #call, __FILE_NAME__, __LINE__)

static inline int pass(void) {
  puts("PASS");
  return EXIT_SUCCESS;
}
