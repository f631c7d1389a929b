// Times out on a kernel that never ends, resets the GPU, and goes on.
#include "firmware/board/gpu.h"
#include "firmware/programs/check.h"

extern const WlImage timeoutImage;  // from timeout.cu

enum { MODULE_ADDRESS = 0x10000000, PATIENCE_MICROSECONDS = 500 };

static BoardGpu gpu;
static WlDevice device;
static WlModule module;

static uint64_t addressOf(const char* variable) {
  uint64_t address, bytes;
  CHECK_LOADER(&module, wlFindVariable(&module, variable, &address, &bytes));
  return address;
}

static void launchReply(void) {
  const WlCall call = {.kernel = "reply", .grid = {.x = 1}, .block = {.x = 1}};
  WlLaunch launch;
  CHECK_LOADER(&module, wlPrepareLaunch(&module, &call, &launch));
  CHECK(wlLaunch(&device, &launch.packet, launch.parameters) == WL_OK);
}

static void hang(void) {
  const uint64_t usualTimeout = gpu.timeoutMicroseconds;
  gpu.timeoutMicroseconds = PATIENCE_MICROSECONDS;
  launchReply();
  const uint64_t start = boardMicroseconds();
  CHECK(wlFinish(&device) == WL_HUNG);
  const uint64_t waited = boardMicroseconds() - start;
  printf("gave up after %" PRIu64 " us\n", waited);
  CHECK(waited >= PATIENCE_MICROSECONDS);
  gpu.timeoutMicroseconds = usualTimeout;
}

int main(void) {
  CHECK(boardFindGpu(&gpu));
  const WlPlatform platform = boardPlatform(&gpu);
  CHECK(wlOpen(&device, &platform) == WL_OK);
  CHECK_LOADER(&module, wlLoadModule(&device, &module, &timeoutImage, MODULE_ADDRESS));

  puts("launching a kernel that waits for a question, without asking one");
  hang();

  puts("resetting the GPU, which keeps video memory and so the module");
  CHECK(wlReset(&device) == WL_OK);

  const uint32_t question = 41;
  uint32_t answer = 0;
  CHECK(wlUpload(&device, addressOf("question"), &question, sizeof question) == WL_OK);
  launchReply();
  CHECK(wlDownload(&device, &answer, addressOf("answer"), sizeof answer) == WL_OK);
  printf("asked %" PRIu32 ", and the same kernel answered %" PRIu32 "\n", question, answer);
  CHECK(answer == question + 1);
  return pass();
}
