#include "firmware/programs/by_hand.h"

#include <string.h>

#include "firmware/include/warploom/page_table.h"
#include "firmware/programs/check.h"

// Moves the window over the address, and returns where in the device's range it then shows.
static uint32_t throughWindow(const BoardGpu* gpu, uint64_t address) {
  gpuWrite(gpu, WL_REG_WINDOW, address / WL_WINDOW_BYTES);
  return WL_WINDOW_OFFSET + address % WL_WINDOW_BYTES;
}

uint32_t peek(const BoardGpu* gpu, uint64_t address) {
  return gpuRead(gpu, throughWindow(gpu, address));
}

void poke(const BoardGpu* gpu, uint64_t address, uint32_t value) {
  gpuWrite(gpu, throughWindow(gpu, address), value);
}

void clearTable(const BoardGpu* gpu, uint64_t table) {
  const uint32_t start = throughWindow(gpu, table);
  for (uint32_t i = 0; i < WL_PAGE_TABLE_BYTES; i += 4) gpuWrite(gpu, start + i, 0);
}

void startRing(Ring* ring, const BoardGpu* gpu, uint64_t rootTable) {
  ring->gpu = gpu;
  ring->put = 0;
  gpuWrite(gpu, WL_REG_PAGE_TABLE_LOW, (uint32_t)rootTable);
  gpuWrite(gpu, WL_REG_PAGE_TABLE_HIGH, rootTable >> 32);
  gpuWrite(gpu, WL_REG_RING_LOW, (uintptr_t)ring->words);  // a bus address is the CPU's own
  gpuWrite(gpu, WL_REG_RING_HIGH, 0);
  gpuWrite(gpu, WL_REG_RING_WORDS, RING_WORDS);
  gpuWrite(gpu, WL_REG_RING_PUT, 0);
  gpuWrite(gpu, WL_REG_INTERRUPT_STATUS, WL_INTERRUPT_FENCE | WL_INTERRUPT_FAULT);
  gpuWrite(gpu, WL_REG_CONTROL, WL_CONTROL_RUN);
  POLL_UNTIL(gpuRead(gpu, WL_REG_STATUS) == WL_STATUS_RUNNING);
}

// One word always stays free, or a full ring would look empty.
static uint32_t freeWords(const Ring* ring) {
  return (gpuRead(ring->gpu, WL_REG_RING_GET) + RING_WORDS - ring->put - 1) % RING_WORDS;
}

static void append(Ring* ring, uint32_t word) {
  ring->words[ring->put] = word;
  ring->put = (ring->put + 1) % RING_WORDS;
}

void submit(Ring* ring, WlOpcode opcode, const void* fields, size_t bytes) {
  const uint32_t words = bytes / 4;
  POLL_UNTIL(freeWords(ring) >= 1 + words);
  append(ring, wlHeader(opcode, words));
  for (uint32_t i = 0; i < words; ++i) {
    uint32_t word;
    memcpy(&word, (const uint8_t*)fields + 4 * i, sizeof word);
    append(ring, word);
  }
  gpuWrite(ring->gpu, WL_REG_RING_PUT, ring->put);
}
