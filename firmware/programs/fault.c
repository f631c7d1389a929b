// A kernel runs off the end of its buffer. Reports the page fault, maps the page, and tries again.
#include "firmware/board/gpu.h"
#include "firmware/programs/check.h"

extern const WlImage faultImage;  // from fault.cu

// One block more than a page has room for.
enum { PAGE = 4096, THREADS = 64, BLOCKS = PAGE / 4 / THREADS + 1, COUNT = BLOCKS * THREADS };
enum { MODULE_ADDRESS = 0x10000000, WORDS_ADDRESS = 0x20000000 };

static BoardGpu gpu;
static WlDevice device;
static WlModule module;
static WlBuffer firstPage, secondPage;

static WlStatus runNumber(void) {
  const WlArgument words = WL_ARGUMENT(firstPage.address);
  const WlCall call = {.kernel = "number",
                       .grid = {.x = BLOCKS},
                       .block = {.x = THREADS},
                       .arguments = &words,
                       .argumentCount = 1};
  WlLaunch launch;
  CHECK_LOADER(&module, wlPrepareLaunch(&module, &call, &launch));
  CHECK(wlLaunch(&device, &launch.packet, launch.parameters) == WL_OK);
  return wlFinish(&device);
}

static void report(const WlFault* fault) {
  printf("fault: %s\n", wlFaultText(fault->kind));
  printf("  a %s at 0x%" PRIx64 "\n", fault->isWrite ? "write" : "read", fault->address);
  printf("  by thread %" PRIu32 " of block %" PRIu32 ", on SM %" PRIu32 ", at word %" PRIu32
         " of the code\n",
         fault->thread, fault->blockX, fault->sm, fault->pc);
}

int main(void) {
  CHECK(boardFindGpu(&gpu));
  const WlPlatform platform = boardPlatform(&gpu);
  CHECK(wlOpen(&device, &platform) == WL_OK);
  CHECK_LOADER(&module, wlLoadModule(&device, &module, &faultImage, MODULE_ADDRESS));
  CHECK(wlAllocate(&device, &firstPage, WORDS_ADDRESS, PAGE) == WL_OK);

  printf("writing %d bytes to a buffer of %d at 0x%x\n", 4 * COUNT, PAGE, WORDS_ADDRESS);
  CHECK(runNumber() == WL_FAULTED);
  const WlFault fault = device.fault;
  report(&fault);
  CHECK(fault.kind == WL_FAULT_UNMAPPED && fault.isWrite && fault.blockX == BLOCKS - 1);
  CHECK(fault.address == WORDS_ADDRESS + PAGE + 4 * fault.thread);

  puts("recovering, mapping that page, and launching again");
  CHECK(wlRecover(&device) == WL_OK);
  CHECK(wlAllocate(&device, &secondPage, fault.address / PAGE * PAGE, PAGE) == WL_OK);
  CHECK(runNumber() == WL_OK);

  static uint32_t words[COUNT];
  CHECK(wlDownload(&device, words, WORDS_ADDRESS, sizeof words) == WL_OK);
  for (uint32_t i = 0; i < COUNT; ++i) CHECK(words[i] == i);
  return pass();
}
