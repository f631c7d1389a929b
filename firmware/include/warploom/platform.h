// All that the driver needs from the machine that it runs on, which must be little-endian and keep
// DMA coherent. Each call gets `context` back.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct WlPlatform {
  void* context;

  // Consecutive words at an offset into the device's address range. Accesses stay in order, among
  // themselves and after earlier writes to memory. Only the window gets more than one word at once.
  void (*read)(void* context, uint32_t offset, uint32_t* words, size_t count);
  void (*write)(void* context, uint32_t offset, const uint32_t* words, size_t count);

  // Lets the device reach this memory, and returns its bus address, which is aligned to a word or a
  // page if the memory is. The same memory may be mapped more than once.
  uint64_t (*mapDma)(void* context, const void* memory, size_t bytes, bool deviceWrites);
  void (*unmapDma)(void* context, uint64_t busAddress);

  // Returns true once the interrupt line is high, or false on giving up.
  bool (*waitForInterrupt)(void* context);

  // May be null. Where the CPU shares the GPU's DRAM, these reach it by physical address, after
  // earlier accesses to the device and coherently with its L2. False means that they cannot.
  bool (*readDram)(void* context, uint64_t physical, void* to, size_t bytes);
  bool (*writeDram)(void* context, uint64_t physical, const void* from, size_t bytes);
} WlPlatform;
