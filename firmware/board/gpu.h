// The board's GPU: finding it, reaching its registers, and the platform calls of its driver.
#pragma once

#include "firmware/board/pci.h"
#include "firmware/include/warploom/loader.h"
#include "firmware/include/warploom/pci.h"
#include "firmware/include/warploom/shaders.h"

typedef struct BoardGpu {
  PciFunction pci;
  uint64_t timeoutMicroseconds;  // after which a wait of the driver's gives up; 1 s at first
} BoardGpu;

// Finds the GPU, assigns its BARs and enables bus mastering. False if there is none.
bool boardFindGpu(BoardGpu* gpu);

// For wlOpen. It refers to `gpu`.
WlPlatform boardPlatform(BoardGpu* gpu);

// A register, or from WL_WINDOW_OFFSET a word of the window.
uint32_t gpuRead(const BoardGpu* gpu, uint32_t offset);
void gpuWrite(const BoardGpu* gpu, uint32_t offset, uint32_t value);
