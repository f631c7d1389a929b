// What a bare-metal program has on the board, beside the C library: the timer and interrupts.
// stdio is on the UART, and main's result or exit's argument is the board's exit status.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
  BOARD_EXIT = 0x100000,
  BOARD_CLINT = 0x2000000,
  BOARD_PLIC = 0xc000000,
  BOARD_UART = 0x10000000,
  BOARD_PCI_CONFIGURATION = 0x30000000,
  BOARD_PCI_MEMORY = 0x40000000,
  BOARD_PCI_MEMORY_BYTES = 0x40000000,
};

enum {
  BOARD_UART_SOURCE = 10,
  BOARD_PCI_FIRST_SOURCE = 32,  // of four
  BOARD_SOURCES = 64,
};

// The exit status after an exception.
enum { BOARD_EXCEPTION_STATUS = 70 };

// A device's register. The fences keep the access in order with those to memory.
static inline uint32_t boardRead(uintptr_t address) {
  const uint32_t value = *(volatile uint32_t*)address;
  __asm__ volatile("fence i, r" ::: "memory");
  return value;
}

static inline void boardWrite(uintptr_t address, uint32_t value) {
  __asm__ volatile("fence w, o" ::: "memory");
  *(volatile uint32_t*)address = value;
}

// Since the board started.
uint64_t boardMicroseconds(void);
void boardSleep(uint64_t microseconds);

// Has the handler called, from the trap, whenever a source of the PLIC interrupts. It must make the
// device lower its line.
void boardOnInterrupt(unsigned source, void (*handler)(void));

// Sleeps until the source has interrupted, which may have been at any time since the last call for
// it. Returns false on timing out. A source without a handler stays masked between calls.
bool boardWaitForInterrupt(unsigned source, uint64_t timeoutMicroseconds);
