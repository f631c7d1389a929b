// Two channels: a short job does not wait for the end of a long one, and a fault halts only one.
#include "firmware/board/gpu.h"
#include "firmware/programs/check.h"

enum { PIECES = 8, PIECE_BYTES = 1 << 20, SHORT_BYTES = 4096 };
enum { LONG_JOB = 0x10000000, SHORT_JOB = 0x20000000, TIMES = 0x30000000, UNMAPPED = 0x40000000 };

static BoardGpu gpu;
static WlDevice device;
static WlChannel second;
static WlBuffer longBuffer, shortBuffer, timesBuffer;

static uint32_t wordAt(uint64_t address) {
  uint32_t word = 0;
  CHECK(wlDownload(&device, &word, address, sizeof word) == WL_OK);
  return word;
}

static void runBothJobs(void) {
  WlFence longFence, shortFence;
  wlSelectChannel(&device, NULL);
  for (uint32_t i = 0; i < PIECES; ++i) {
    CHECK(wlFill(&device, LONG_JOB + i * PIECE_BYTES, 100 + i, PIECE_BYTES) == WL_OK);
  }
  CHECK(wlTimestamp(&device, TIMES) == WL_OK);
  CHECK(wlFence(&device, &longFence) == WL_OK);

  wlSelectChannel(&device, &second);
  CHECK(wlFill(&device, SHORT_JOB, 7, SHORT_BYTES) == WL_OK);
  CHECK(wlTimestamp(&device, TIMES + 8) == WL_OK);
  CHECK(wlFence(&device, &shortFence) == WL_OK);
  CHECK(wlWait(&device, shortFence) == WL_OK);

  wlSelectChannel(&device, NULL);
  CHECK(wlWait(&device, longFence) == WL_OK);
}

static void checkBothJobs(void) {
  for (uint32_t i = 0; i < PIECES; ++i) {
    CHECK(wordAt(LONG_JOB + (i + 1) * PIECE_BYTES - 4) == 100 + i);
  }
  CHECK(wordAt(SHORT_JOB + SHORT_BYTES - 4) == 7);

  uint64_t times[2];
  CHECK(wlDownload(&device, times, TIMES, sizeof times) == WL_OK);
  printf("channel 0 ended its long job at %" PRIu64 " ns\n", times[0]);
  printf("channel %" PRIu32 " ended its short job at %" PRIu64 " ns: queued last, done %s\n",
         second.index, times[1], times[1] < times[0] ? "first" : "last");
}

static void faultOneChannel(void) {
  wlSelectChannel(&device, &second);
  CHECK(wlFill(&device, UNMAPPED, 0, 4) == WL_OK);
  CHECK(wlFinish(&device) == WL_FAULTED);
  printf("channel %" PRIu32 " halted: %s\n", second.index, wlFaultText(device.fault.kind));

  wlSelectChannel(&device, NULL);
  CHECK(wlFill(&device, SHORT_JOB, 8, SHORT_BYTES) == WL_OK);
  CHECK(wordAt(SHORT_JOB) == 8);
  puts("channel 0 goes on");

  wlSelectChannel(&device, &second);
  CHECK(wlRecover(&device) == WL_OK);
  CHECK(wordAt(SHORT_JOB) == 8);
  printf("channel %" PRIu32 " recovered, and sees channel 0's work\n", second.index);
}

int main(void) {
  CHECK(boardFindGpu(&gpu));
  const WlPlatform platform = boardPlatform(&gpu);
  CHECK(wlOpen(&device, &platform) == WL_OK);
  CHECK(wlOpenChannel(&device, &second) == WL_OK);
  CHECK(wlAllocate(&device, &longBuffer, LONG_JOB, PIECES * PIECE_BYTES) == WL_OK);
  CHECK(wlAllocate(&device, &shortBuffer, SHORT_JOB, SHORT_BYTES) == WL_OK);
  CHECK(wlAllocate(&device, &timesBuffer, TIMES, 16) == WL_OK);

  runBothJobs();
  checkBothJobs();
  faultOneChannel();
  return pass();
}
