// Tests video memory through the window: its data lines, its address lines, and a run of words.
#include "firmware/programs/by_hand.h"
#include "firmware/programs/check.h"

static BoardGpu gpu;

static void testDataLines(void) {
  for (uint32_t bit = 1; bit != 0; bit <<= 1) {
    poke(&gpu, 0, bit);
    CHECK(peek(&gpu, 0) == bit);
  }
  puts("data lines: each of 32 bits reads back alone");
}

// Different for each word of 16 GiB.
static uint32_t patternAt(uint64_t address) {
  return (uint32_t)(address / 4) * 0x9e3779b1U + 1;
}

// A dead address line would make two of these words one.
static void testAddressLines(uint64_t bytes) {
  poke(&gpu, 0, patternAt(0));
  for (uint64_t address = 4; address < bytes; address *= 2) poke(&gpu, address, patternAt(address));
  poke(&gpu, bytes - 4, patternAt(bytes - 4));

  CHECK(peek(&gpu, 0) == patternAt(0));
  for (uint64_t address = 4; address < bytes; address *= 2) {
    CHECK(peek(&gpu, address) == patternAt(address));
  }
  CHECK(peek(&gpu, bytes - 4) == patternAt(bytes - 4));
  printf("address lines: each power of two is a word of its own, up to 0x%" PRIx64 "\n", bytes - 4);
}

static void testRun(uint64_t start, uint64_t end) {
  for (uint64_t address = start; address < end; address += 4) {
    poke(&gpu, address, ~patternAt(address));
  }
  for (uint64_t address = start; address < end; address += 4) {
    CHECK(peek(&gpu, address) == ~patternAt(address));
  }
  printf("pattern: 0x%" PRIx64 " to 0x%" PRIx64 ", across the window's edge\n", start, end);
}

int main(void) {
  CHECK(boardFindGpu(&gpu));
  const uint32_t megabytes = gpuRead(&gpu, WL_REG_MEMORY_MEGABYTES);
  printf("testing %" PRIu32 " MiB of video memory\n", megabytes);
  testDataLines();
  testAddressLines((uint64_t)megabytes << 20);
  testRun(WL_WINDOW_BYTES - 2048, WL_WINDOW_BYTES + 2048);
  return pass();
}
