// The driver's loader of kernel images. Where a call fails, WlModule.problem says why in words.
#pragma once

#include "firmware/include/warploom/driver.h"
#include "firmware/include/warploom/image.h"

#ifdef __cplusplus
extern "C" {
#endif

// An image in video memory. Callers may read it all, and free it with wlFree of `buffer`.
typedef struct WlModule {
  const char* problem;
  const WlImageHeader* image;
  WlBuffer buffer;
  uint64_t segments[WL_SEGMENTS];  // their virtual addresses
} WlModule;

// Null if the image is well formed and suits the chip; otherwise why not.
const char* wlCheckImage(const WlImage* image, const WlCapabilities* chip);

// Checks the image, allocates for it at a virtual address as wlAllocate does, and uploads it. This
// waits. The image must stay in memory while the module is in use.
WlStatus wlLoadModule(WlDevice* device, WlModule* module, const WlImage* image, uint64_t address);

// Names are those of the source, such as "saxpy" or "scale<float>". Overloads keep mangled ones.
WlStatus wlFindVariable(WlModule* module, const char* name, uint64_t* address, uint64_t* bytes);

typedef struct WlExtent {
  uint32_t x, y, z;  // 0 counts as 1 in y and z, so they may be left out
} WlExtent;

// A pointer argument is a virtual address in a uint64_t, whatever the CPU.
typedef struct WlArgument {
  const void* value;
  size_t bytes;
} WlArgument;
#define WL_ARGUMENT(variable) {&(variable), sizeof(variable)}

typedef struct WlCall {
  const char* kernel;
  WlExtent grid, block;
  uint32_t dynamicSharedBytes;
  const WlArgument* arguments;
  size_t argumentCount;
} WlCall;

// The last two arguments of wlLaunch. It may be launched many times.
typedef struct WlLaunch {
  WlLaunchPacket packet;
  uint8_t parameters[WL_MAX_PARAMETER_BYTES];
} WlLaunch;

// Finds the kernel, checks the number and sizes of the arguments, and fills in the launch.
WlStatus wlPrepareLaunch(WlModule* module, const WlCall* call, WlLaunch* launch);

#ifdef __cplusplus
}
#endif
