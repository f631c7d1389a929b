// Clears one image twice, and then draws from memory that is not mapped.
#include "firmware/board/gpu.h"

enum { IMAGE = 0x10000000, SCRATCH = 0x20000000, NOWHERE = 0x30000000, PAGE = 4096 };

static BoardGpu gpu;
static WlDevice device;
static WlBuffer image, scratch;

static WlStatus render(const WlRenderPacket* packet) {
  const WlStatus status = wlRender(&device, packet);
  return status != WL_OK ? status : wlFinish(&device);
}

int main(void) {
  if (!boardFindGpu(&gpu)) return 1;
  const WlPlatform platform = boardPlatform(&gpu);
  if (wlOpen(&device, &platform) != WL_OK || wlAllocate(&device, &image, IMAGE, PAGE) != WL_OK ||
      wlAllocate(&device, &scratch, SCRATCH, PAGE) != WL_OK) {
    return 2;
  }
  WlRenderPacket packet = {.image = IMAGE,
                           .scratch = SCRATCH,
                           .scratchBytes = PAGE,
                           .width = 16,
                           .height = 8,
                           .samples = 1};
  if (render(&packet) != WL_OK) return 3;
  packet.clearColour = 0xff332211;
  if (render(&packet) != WL_OK) return 4;
  packet.draws = NOWHERE;
  packet.drawCount = 1;
  return render(&packet) == WL_FAULTED ? 0 : 5;
}
