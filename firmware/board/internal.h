// What the board's files share.
#pragma once

#include "firmware/board/board.h"

#define CSR_READ(name)                                    \
  __extension__({                                         \
    uint32_t csrValue;                                    \
    __asm__ volatile("csrr %0, " #name : "=r"(csrValue)); \
    csrValue;                                             \
  })
#define CSR_WRITE(name, value) __asm__ volatile("csrw " #name ", %0" ::"r"(value) : "memory")
#define CSR_SET(name, bits) __asm__ volatile("csrs " #name ", %0" ::"r"(bits) : "memory")
#define CSR_CLEAR(name, bits) __asm__ volatile("csrc " #name ", %0" ::"r"(bits) : "memory")

enum { MSTATUS_MIE = 1 << 3, MIE_TIMER = 1 << 7, MIE_EXTERNAL = 1 << 11 };

// timer.c. A deadline is in the timer's ticks.
uint64_t boardDeadline(uint64_t microseconds);
// Sleeps until the deadline or an interrupt, or returns false if the deadline has passed. With
// `woken`, does not sleep if that is set.
bool boardDoze(uint64_t deadline, const volatile bool* woken);

// interrupts.c
void boardServeInterrupts(void);
