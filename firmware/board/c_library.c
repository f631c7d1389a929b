// What picolibc asks of a machine: the standard streams, and a way to stop.
#include <stdio.h>
#include <unistd.h>

#include "firmware/board/board.h"

// The 16550's registers are bytes.
#define UART ((volatile uint8_t*)BOARD_UART)
enum { DATA = 0, LINE_STATUS = 5 };
enum { DATA_READY = 1 << 0, TRANSMITTER_EMPTY = 1 << 5 };

enum { EXIT_PASS = 0x5555, EXIT_FAIL = 0x3333 };

static int put(char character, FILE* stream) {
  (void)stream;
  while (!(UART[LINE_STATUS] & TRANSMITTER_EMPTY)) {
  }
  UART[DATA] = character;
  return (unsigned char)character;
}

static int get(FILE* stream) {
  (void)stream;
  while (!(UART[LINE_STATUS] & DATA_READY)) {
  }
  return UART[DATA];
}

static FILE console = FDEV_SETUP_STREAM(put, get, NULL, _FDEV_SETUP_RW);
FILE* const stdin = &console;
FILE* const stdout = &console;
FILE* const stderr = &console;

void _exit(int status) {
  const uint32_t code = (uint8_t)status;
  boardWrite(BOARD_EXIT, code == 0 ? EXIT_PASS : code << 16 | EXIT_FAIL);
  for (;;) __asm__ volatile("wfi");
}

// abort, and so a failed assert, ends in these. The status is the one that a shell would give.
pid_t getpid(void) {
  return 1;
}

int kill(pid_t process, int signal) {
  (void)process;
  _exit(128 + signal);
}
