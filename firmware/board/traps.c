// The trap vector: interrupts go to their handlers, and an exception ends the program.
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "firmware/board/internal.h"

#define CAUSE_EXTERNAL_INTERRUPT UINT32_C(0x8000000b)

static const char* causeText(uint32_t cause) {
  switch (cause) {
    case 0: return "misaligned instruction";
    case 1: return "instruction access fault";
    case 2: return "illegal instruction";
    case 3: return "breakpoint";
    case 4: return "misaligned load";
    case 5: return "load access fault";
    case 6: return "misaligned store";
    case 7: return "store access fault";
    case 11: return "environment call";
    default: return "unexpected trap";
  }
}

__attribute__((interrupt("machine"), aligned(4))) static void trap(void) {
  const uint32_t cause = CSR_READ(mcause);
  if (cause == CAUSE_EXTERNAL_INTERRUPT) {
    boardServeInterrupts();
    return;
  }
  printf("exception: %s (mcause %" PRIu32 ") at pc 0x%08" PRIx32 ", mtval 0x%08" PRIx32 "\n",
         causeText(cause), cause, CSR_READ(mepc), CSR_READ(mtval));
  _exit(BOARD_EXCEPTION_STATUS);
}

// picolibc's start-up code runs this before main. board.ld names it, so that it is always linked.
__attribute__((constructor(101))) void boardInstallTraps(void) {
  CSR_WRITE(mtvec, trap);
}
