// What the tests debug. They choose its course by setting `scenario`.
#include <stdio.h>

#include "firmware/board/board.h"
#include "firmware/board/gpu.h"

enum Scenario { COUNT, SPIN, SLEEP, CRASH, HANG, FAULT };

volatile enum Scenario scenario;
volatile int total;
const volatile int limit = 4;

static BoardGpu gpu;
static WlDevice device;
static WlModule module;
static WlLaunch launch;

extern const WlImage kernelsImage;

static void add(int amount) {
  total += amount;
}

static void reached(void) {}

static void spin(void) {
  puts("spinning");
  for (;;) ++total;
}

static void doze(void) {
  puts("sleeping");
  for (;;) __asm__ volatile("wfi");
}

static void crash(void) {
  __asm__ volatile("csrw mtvec, zero; unimp");
}

static void start(const char* kernel, uint64_t pointer) {
  const WlArgument arguments[] = {WL_ARGUMENT(pointer)};
  const WlCall call = {kernel, {2, 1, 1}, {64, 1, 1}, 0, arguments, 1};
  wlPrepareLaunch(&module, &call, &launch);
  wlLaunch(&device, &launch.packet, launch.parameters);
}

static void useGpu(void) {
  enum { FLAG = 0x200000, UNMAPPED = 0x7000000 };
  static WlBuffer flag;
  boardFindGpu(&gpu);
  gpu.timeoutMicroseconds = UINT32_MAX;
  const WlPlatform platform = boardPlatform(&gpu);
  wlOpen(&device, &platform);
  wlLoadModule(&device, &module, &kernelsImage, 0x400000);
  wlAllocate(&device, &flag, FLAG, 4096);
  wlFill(&device, FLAG, 0, 4096);
  wlFinish(&device);

  if (scenario == HANG) {
    start("hang", FLAG);
    boardSleep(100);
    puts("hanging");
  } else {
    start("stray", UNMAPPED);
  }
  wlFinish(&device);
  reached();
  wlRecover(&device);
  reached();
}

int main(void) {
  if (scenario == SPIN) spin();
  if (scenario == SLEEP) doze();
  if (scenario == CRASH) crash();
  if (scenario >= HANG) useGpu();
  for (int amount = 1; amount <= limit; ++amount) add(amount);
  printf("total %d\n", total);
  return total;
}
