// The window and the ring without the driver, as the programmer's manual describes them.
#pragma once

#include "firmware/board/gpu.h"

// A word of video memory, by its physical address.
uint32_t peek(const BoardGpu* gpu, uint64_t address);
void poke(const BoardGpu* gpu, uint64_t address, uint32_t value);

// Empties the page table at a physical address.
void clearTable(const BoardGpu* gpu, uint64_t table);

enum { RING_WORDS = 64 };

typedef struct Ring {
  const BoardGpu* gpu;
  uint32_t put;
  uint32_t words[RING_WORDS];
} Ring;

// Starts channel 0 on this ring. The device is fresh from power-on or a reset.
void startRing(Ring* ring, const BoardGpu* gpu, uint64_t rootTable);
// Writes a packet and rings the doorbell.
void submit(Ring* ring, WlOpcode opcode, const void* fields, size_t bytes);
