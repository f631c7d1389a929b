#include "firmware/board/gpu.h"

enum { FIRST_TIMEOUT_MICROSECONDS = 1000000 };

bool boardFindGpu(BoardGpu* gpu) {
  if (!pciFind(WL_PCI_VENDOR_ID, WL_PCI_DEVICE_ID, &gpu->pci)) return false;
  pciAssignBars(&gpu->pci);
  pciEnableBusMastering(&gpu->pci);
  gpu->timeoutMicroseconds = FIRST_TIMEOUT_MICROSECONDS;
  return true;
}

// The driver sees one range, of which PCI makes two BARs.
static uintptr_t addressOf(const BoardGpu* gpu, uint32_t offset) {
  if (offset < WL_WINDOW_OFFSET) return gpu->pci.bars[WL_PCI_BAR_REGISTERS].address + offset;
  return gpu->pci.bars[WL_PCI_BAR_WINDOW].address + (offset - WL_WINDOW_OFFSET);
}

uint32_t gpuRead(const BoardGpu* gpu, uint32_t offset) {
  return boardRead(addressOf(gpu, offset));
}

void gpuWrite(const BoardGpu* gpu, uint32_t offset, uint32_t value) {
  boardWrite(addressOf(gpu, offset), value);
}

static void readWords(void* gpu, uint32_t offset, uint32_t* words, size_t count) {
  for (size_t i = 0; i < count; ++i) words[i] = gpuRead(gpu, offset + 4 * i);
}

static void writeWords(void* gpu, uint32_t offset, const uint32_t* words, size_t count) {
  for (size_t i = 0; i < count; ++i) gpuWrite(gpu, offset + 4 * i, words[i]);
}

// The board has no IOMMU and no cache: a bus address is the CPU's own, and nothing needs undoing.
static uint64_t mapDma(void* gpu, const void* memory, size_t bytes, bool deviceWrites) {
  (void)gpu, (void)bytes, (void)deviceWrites;
  return (uintptr_t)memory;
}

static void unmapDma(void* gpu, uint64_t busAddress) {
  (void)gpu, (void)busAddress;
}

static bool waitForInterrupt(void* context) {
  const BoardGpu* gpu = context;
  return boardWaitForInterrupt(gpu->pci.interruptSource, gpu->timeoutMicroseconds);
}

WlPlatform boardPlatform(BoardGpu* gpu) {
  return (WlPlatform){.context = gpu,
                      .read = readWords,
                      .write = writeWords,
                      .mapDma = mapDma,
                      .unmapDma = unmapDma,
                      .waitForInterrupt = waitForInterrupt};
}
