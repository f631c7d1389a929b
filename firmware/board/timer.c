// The CLINT's timer. It only ever ends a wfi: its interrupt is never taken.
#include <stddef.h>

#include "firmware/board/internal.h"

enum {
  MTIMECMP = BOARD_CLINT + 0x4000,
  MTIME = BOARD_CLINT + 0xbff8,
  TICKS_PER_MICROSECOND = 10,
};

static uint64_t ticks(void) {
  for (;;) {
    const uint32_t high = boardRead(MTIME + 4);
    const uint32_t low = boardRead(MTIME);
    if (high == boardRead(MTIME + 4)) return (uint64_t)high << 32 | low;
  }
}

uint64_t boardMicroseconds(void) {
  return ticks() / TICKS_PER_MICROSECOND;
}

uint64_t boardDeadline(uint64_t microseconds) {
  const uint64_t now = ticks();
  if (microseconds > (UINT64_MAX - now) / TICKS_PER_MICROSECOND) return UINT64_MAX;
  return now + microseconds * TICKS_PER_MICROSECOND;
}

bool boardDoze(uint64_t deadline, const volatile bool* woken) {
  if (ticks() >= deadline) return false;
  boardWrite(MTIMECMP + 4, deadline >> 32);
  boardWrite(MTIMECMP, (uint32_t)deadline);

  // With traps off, no interrupt can slip in between the test and the wfi, which still wakes.
  const uint32_t traps = CSR_READ(mstatus) & MSTATUS_MIE;
  CSR_CLEAR(mstatus, MSTATUS_MIE);
  CSR_SET(mie, MIE_TIMER);
  if (woken == NULL || !*woken) __asm__ volatile("wfi");
  CSR_CLEAR(mie, MIE_TIMER);
  CSR_SET(mstatus, traps);
  return true;
}

void boardSleep(uint64_t microseconds) {
  const uint64_t deadline = boardDeadline(microseconds);
  while (boardDoze(deadline, NULL)) {
  }
}
