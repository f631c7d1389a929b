// Uploads a kernel image, and finds what is in it.
#include "firmware/include/warploom/loader.h"

#include "firmware/driver/internal.h"

static const void* entriesOf(const WlModule* module, WlImageTable table) {
  return (const uint8_t*)module->image + table.offset;
}

static WlStatus refuse(WlModule* module, WlStatus status, const char* problem) {
  module->problem = problem;
  return status;
}

// Places the segments, and returns their length.
static uint64_t layOut(WlModule* module, uint64_t address) {
  uint64_t bytes = 0;
  for (int i = 0; i < WL_SEGMENTS; ++i) {
    bytes = (bytes + WL_CODE_ALIGNMENT - 1) / WL_CODE_ALIGNMENT * WL_CODE_ALIGNMENT;
    module->segments[i] = address + bytes;
    bytes += module->image->segments[i].bytes;
  }
  return bytes;
}

static WlStatus uploadSegment(WlDevice* device, const WlModule* module, WlSegment which) {
  const WlImageSegment* segment = &module->image->segments[which];
  const void* initial = entriesOf(module, segment->initial);
  const uint32_t given = segment->initial.count;
  const uint64_t address = module->segments[which];
  if (which == WL_SEGMENT_CODE) {
    return wlUploadCode(device, address, initial, given / sizeof(uint64_t));
  }
  if (given < segment->bytes) {
    const WlStatus status = wlFill(device, address + given, 0, segment->bytes - given);
    if (status != WL_OK) return status;
  }
  return wlUpload(device, address, initial, given);
}

// The image may be in read-only memory, so the pointer is changed in the uploaded copy.
static WlStatus relocate(WlDevice* device, const WlModule* module, const WlImageRelocation* where) {
  const uint8_t* initial = entriesOf(module, module->image->segments[where->segment].initial);
  uint64_t pointer = 0;
  __builtin_memcpy(&pointer, initial + where->offset, sizeof pointer);
  pointer += module->segments[where->target];
  return wlUpload(device, module->segments[where->segment] + where->offset, &pointer,
                  sizeof pointer);
}

static WlStatus upload(WlDevice* device, const WlModule* module) {
  WlStatus status = WL_OK;
  for (int i = 0; status == WL_OK && i < WL_SEGMENTS; ++i) {
    status = uploadSegment(device, module, (WlSegment)i);
  }
  const WlImageRelocation* relocations = entriesOf(module, module->image->relocations);
  for (uint32_t i = 0; status == WL_OK && i < module->image->relocations.count; ++i) {
    status = relocate(device, module, &relocations[i]);
  }
  return status;
}

static WlStatus load(WlDevice* device, WlModule* module, uint64_t address) {
  const uint64_t bytes = layOut(module, address);
  if (module->image->addressBits == 32 && address + bytes > UINT64_C(1) << 32) {
    return refuse(module, WL_INVALID, "the image has 32-bit addresses, so must lie below 4 GiB");
  }
  WlStatus status = wlAllocate(device, &module->buffer, address, bytes);
  if (status == WL_OUT_OF_MEMORY) return refuse(module, status, "the image does not fit in memory");
  if (status != WL_OK) return refuse(module, status, "the address is misaligned, or not free");

  status = upload(device, module);
  if (status == WL_OK) return WL_OK;
  wlFree(device, &module->buffer);
  return refuse(module, status, "the GPU faulted or hung during the upload");
}

WlStatus wlLoadModule(WlDevice* device, WlModule* module, const WlImage* image, uint64_t address) {
  *module = (WlModule){.problem = wlCheckImage(image, &device->capabilities)};
  if (module->problem != NULL) return WL_INVALID;
  module->image = (const WlImageHeader*)image->begin;
  const WlStatus status = load(device, module, address);
  if (status != WL_OK) module->image = NULL;
  return status;
}

static bool isLoaded(const WlModule* module) {
  return module->image != NULL && module->buffer.bytes != 0;
}

static bool isNamed(const WlModule* module, WlImageTable name, const char* wanted) {
  return wlIsSameText(entriesOf(module, name), wanted);
}

WlStatus wlFindVariable(WlModule* module, const char* name, uint64_t* address, uint64_t* bytes) {
  if (!isLoaded(module)) return refuse(module, WL_INVALID, "the module is not loaded");
  const WlImageVariable* variables = entriesOf(module, module->image->variables);
  for (uint32_t i = 0; i < module->image->variables.count; ++i) {
    if (!isNamed(module, variables[i].name, name)) continue;
    *address = module->segments[variables[i].segment] + variables[i].offset;
    *bytes = variables[i].bytes;
    return WL_OK;
  }
  return refuse(module, WL_INVALID, "the image has no variable of that name");
}

static const WlImageKernel* findKernel(const WlModule* module, const char* name) {
  const WlImageKernel* kernels = entriesOf(module, module->image->kernels);
  for (uint32_t i = 0; i < module->image->kernels.count; ++i) {
    if (isNamed(module, kernels[i].name, name)) return &kernels[i];
  }
  return NULL;
}

static WlStatus pack(WlModule* module, const WlImageKernel* kernel, const WlCall* call,
                     uint8_t* packed) {
  if (call->argumentCount != kernel->parameters.count) {
    return refuse(module, WL_INVALID, "the kernel takes another number of arguments");
  }
  __builtin_memset(packed, 0, kernel->parameterBytes);
  const WlImageParameter* parameters = entriesOf(module, kernel->parameters);
  for (size_t i = 0; i < call->argumentCount; ++i) {
    if (call->arguments[i].bytes != parameters[i].bytes) {
      return refuse(module, WL_INVALID, "an argument has the wrong size (a pointer has 8 bytes)");
    }
    __builtin_memcpy(packed + parameters[i].offset, call->arguments[i].value, parameters[i].bytes);
  }
  return WL_OK;
}

static uint32_t orOne(uint32_t extent) {
  return extent != 0 ? extent : 1;
}

static WlLaunchPacket packetFor(const WlModule* module, const WlImageKernel* kernel,
                                const WlCall* call) {
  return (WlLaunchPacket){
      .code = module->segments[WL_SEGMENT_CODE] + kernel->codeOffset,
      .constants = module->segments[WL_SEGMENT_CONSTANTS],
      .globals = module->segments[WL_SEGMENT_GLOBALS],
      .gridX = call->grid.x,
      .gridY = orOne(call->grid.y),
      .gridZ = orOne(call->grid.z),
      .blockX = call->block.x,
      .blockY = orOne(call->block.y),
      .blockZ = orOne(call->block.z),
      .codeWords = kernel->codeWords,
      .registers = kernel->registers,
      .sharedBytes = kernel->sharedBytes + call->dynamicSharedBytes,
      .dynamicSharedBytes = call->dynamicSharedBytes,
      .localBytes = kernel->localBytes,
      .constantsBytes = module->image->segments[WL_SEGMENT_CONSTANTS].bytes,
      .parameterBytes = kernel->parameterBytes,
  };
}

WlStatus wlPrepareLaunch(WlModule* module, const WlCall* call, WlLaunch* launch) {
  if (!isLoaded(module)) return refuse(module, WL_INVALID, "the module is not loaded");
  const WlImageKernel* kernel = findKernel(module, call->kernel);
  if (kernel == NULL) return refuse(module, WL_INVALID, "the image has no kernel of that name");
  if (call->dynamicSharedBytes > UINT32_MAX - kernel->sharedBytes) {
    return refuse(module, WL_INVALID, "that is too much dynamic shared memory");
  }
  const WlExtent* block = &call->block;
  const uint64_t layer = (uint64_t)block->x * orOne(block->y);
  if (kernel->maxThreads != 0 && layer > kernel->maxThreads / orOne(block->z)) {
    return refuse(module, WL_INVALID, "the block has more threads than __launch_bounds__ allows");
  }
  launch->packet = packetFor(module, kernel, call);
  return pack(module, kernel, call, launch->parameters);
}
