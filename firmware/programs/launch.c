// Loads a kernel image with the driver, launches y = scale * x + y, and checks the result.
#include "firmware/board/gpu.h"
#include "firmware/programs/check.h"

extern const WlImage launchImage;  // `warploom firmware` makes it from launch.cu

enum { COUNT = 1000, THREADS = 128, BLOCKS = (COUNT + THREADS - 1) / THREADS, SCALE = 3 };
enum { MODULE_ADDRESS = 0x10000000, X_ADDRESS = 0x20000000, Y_ADDRESS = 0x30000000 };

static BoardGpu gpu;
static WlDevice device;
static WlModule module;
static WlBuffer xBuffer, yBuffer;
static float x[COUNT], y[COUNT];

static void uploadInputs(void) {
  for (int i = 0; i < COUNT; ++i) {
    x[i] = (float)i;
    y[i] = (float)(COUNT - i);
  }
  CHECK(wlAllocate(&device, &xBuffer, X_ADDRESS, sizeof x) == WL_OK);
  CHECK(wlAllocate(&device, &yBuffer, Y_ADDRESS, sizeof y) == WL_OK);
  CHECK(wlUpload(&device, xBuffer.address, x, sizeof x) == WL_OK);
  CHECK(wlUpload(&device, yBuffer.address, y, sizeof y) == WL_OK);

  const float scale = SCALE;
  uint64_t address, bytes;
  CHECK_LOADER(&module, wlFindVariable(&module, "scale", &address, &bytes));
  CHECK(wlUpload(&device, address, &scale, sizeof scale) == WL_OK);
}

static void runSaxpy(void) {
  const uint32_t count = COUNT;
  const WlArgument arguments[] = {WL_ARGUMENT(xBuffer.address), WL_ARGUMENT(yBuffer.address),
                                  WL_ARGUMENT(count)};
  const WlCall call = {.kernel = "saxpy",
                       .grid = {.x = BLOCKS},
                       .block = {.x = THREADS},
                       .arguments = arguments,
                       .argumentCount = 3};
  WlLaunch launch;
  CHECK_LOADER(&module, wlPrepareLaunch(&module, &call, &launch));
  printf("launching saxpy: %d blocks of %d threads, with %" PRIu32 " registers each\n", BLOCKS,
         THREADS, launch.packet.registers);

  const uint64_t start = boardMicroseconds();
  CHECK(wlLaunch(&device, &launch.packet, launch.parameters) == WL_OK);
  CHECK(wlFinish(&device) == WL_OK);
  printf("done after %" PRIu64 " us\n", boardMicroseconds() - start);
}

int main(void) {
  CHECK(boardFindGpu(&gpu));
  const WlPlatform platform = boardPlatform(&gpu);
  CHECK(wlOpen(&device, &platform) == WL_OK);
  printf("opened a GPU with %" PRIu32 " SMs\n", device.capabilities.smCount);

  CHECK_LOADER(&module, wlLoadModule(&device, &module, &launchImage, MODULE_ADDRESS));
  printf("loaded an image of %" PRIu32 " bytes\n", module.image->bytes);
  uploadInputs();
  runSaxpy();

  CHECK(wlDownload(&device, y, yBuffer.address, sizeof y) == WL_OK);
  for (int i = 0; i < COUNT; ++i) CHECK(y[i] == (float)(SCALE * i + COUNT - i));
  printf("all %d results are right\n", COUNT);
  return pass();
}
