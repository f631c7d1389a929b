// Puts fences in the ring by hand, and sleeps until an interrupt handler has seen them reached.
#include "firmware/programs/by_hand.h"
#include "firmware/programs/check.h"

enum { ROOT_TABLE = 0, TIMEOUT_MICROSECONDS = 1000000 };

static BoardGpu gpu;
static Ring ring;
static volatile uint32_t reached;
static volatile uint32_t interrupts;

// It acknowledges first: a fence reached after that raises the line again, so none is missed.
static void onInterrupt(void) {
  const uint32_t status = gpuRead(&gpu, WL_REG_INTERRUPT_STATUS);
  gpuWrite(&gpu, WL_REG_INTERRUPT_STATUS, status);
  CHECK((status & WL_INTERRUPT_FAULT) == 0);
  if (status & WL_INTERRUPT_FENCE) {
    reached = gpuRead(&gpu, WL_REG_FENCE);
    ++interrupts;
  }
}

static void submitFence(uint32_t value) {
  const WlFencePacket packet = {value};
  submit(&ring, WL_PACKET_FENCE, &packet, sizeof packet);
}

static void sleepUntilFence(uint32_t value) {
  while (reached != value) {
    CHECK(boardWaitForInterrupt(gpu.pci.interruptSource, TIMEOUT_MICROSECONDS));
  }
}

int main(void) {
  CHECK(boardFindGpu(&gpu));
  boardOnInterrupt(gpu.pci.interruptSource, onInterrupt);
  gpuWrite(&gpu, WL_REG_INTERRUPT_ENABLE, WL_INTERRUPT_FENCE | WL_INTERRUPT_FAULT);
  clearTable(&gpu, ROOT_TABLE);
  startRing(&ring, &gpu, ROOT_TABLE);

  for (uint32_t value = 1; value <= 3; ++value) {
    const uint64_t start = boardMicroseconds();
    submitFence(value);
    sleepUntilFence(value);
    printf("fence %" PRIu32 " came by interrupt after %" PRIu64 " us\n", value,
           boardMicroseconds() - start);
    CHECK(interrupts == value);
  }

  // More than the ring holds, so it wraps. One interrupt may now stand for several fences.
  for (uint32_t value = 4; value <= 100; ++value) submitFence(value);
  sleepUntilFence(100);
  printf("100 fences went through a ring of %d words, with %" PRIu32 " interrupts\n", RING_WORDS,
         interrupts);
  CHECK(gpuRead(&gpu, WL_REG_RING_GET) == ring.put);
  return pass();
}
