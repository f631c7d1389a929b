// The PLIC, as the hart's machine mode sees it.
#include <assert.h>
#include <stddef.h>

#include "firmware/board/internal.h"

enum {
  PRIORITIES = BOARD_PLIC,
  ENABLES = BOARD_PLIC + 0x2000,
  THRESHOLD = BOARD_PLIC + 0x200000,
  CLAIM = BOARD_PLIC + 0x200004,  // writing the source back completes it
};

typedef struct Source {
  void (*handler)(void);
  bool enabled;
  volatile bool claimed;  // and not completed, so the PLIC holds it back
  volatile bool interrupted;
} Source;

static Source sources[BOARD_SOURCES];

static void unmask(unsigned number) {
  Source* source = &sources[number];
  if (!source->enabled) {
    source->enabled = true;
    const uintptr_t enables = ENABLES + number / 32 * 4;
    boardWrite(PRIORITIES + number * 4, 1);
    boardWrite(THRESHOLD, 0);
    boardWrite(enables, boardRead(enables) | 1U << number % 32);
    CSR_SET(mie, MIE_EXTERNAL);
    CSR_SET(mstatus, MSTATUS_MIE);
  } else if (source->claimed) {
    source->claimed = false;
    boardWrite(CLAIM, number);
  }
}

void boardServeInterrupts(void) {
  const uint32_t number = boardRead(CLAIM);
  if (number == 0) return;
  assert(number < BOARD_SOURCES);
  Source* source = &sources[number];
  source->interrupted = true;
  if (source->handler != NULL) {
    source->handler();
    boardWrite(CLAIM, number);
  } else {
    source->claimed = true;
  }
}

void boardOnInterrupt(unsigned source, void (*handler)(void)) {
  assert(source > 0 && source < BOARD_SOURCES);
  sources[source].handler = handler;
  unmask(source);
}

bool boardWaitForInterrupt(unsigned source, uint64_t timeoutMicroseconds) {
  assert(source > 0 && source < BOARD_SOURCES);
  volatile bool* interrupted = &sources[source].interrupted;
  const uint64_t deadline = boardDeadline(timeoutMicroseconds);
  if (!*interrupted) unmask(source);
  while (!*interrupted) {
    if (!boardDoze(deadline, interrupted)) return false;
  }
  *interrupted = false;
  return true;
}
