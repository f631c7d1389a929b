// Finding, starting and restarting the GPU.
#include "firmware/driver/internal.h"

enum {
  kInterrupts = WL_INTERRUPT_FENCE | WL_INTERRUPT_FAULT,
  kStopPolls = 1000000,  // each takes a trip over the link, so about a second in all
};

static void writeWide(WlDevice* device, WlRegister low, WlRegister high, uint64_t value) {
  wlWrite(device, low, (uint32_t)value);
  wlWrite(device, high, (uint32_t)(value >> 32));
}

static WlStatus stop(WlDevice* device) {
  wlWrite(device, WL_REG_CONTROL, 0);
  for (unsigned poll = 0; poll < kStopPolls; ++poll) {
    if ((wlRead(device, WL_REG_STATUS) & WL_STATUS_RUNNING) == 0) return WL_OK;
  }
  return WL_HUNG;
}

static void start(WlDevice* device) {
  device->fault = (WlFault){.kind = WL_FAULT_NONE};
  device->put = device->get = 0;
  device->reachedFence = device->lastFence;
  device->queuedSinceFence = false;
  wlWrite(device, WL_REG_RING_PUT, 0);
  wlWrite(device, WL_REG_INTERRUPT_STATUS, kInterrupts);
  wlWrite(device, WL_REG_CONTROL, WL_CONTROL_RUN);
}

static WlCapabilities readCapabilities(WlDevice* device) {
  WlCapabilities chip;
  chip.isaVersion = wlRead(device, WL_REG_ISA_VERSION);
  chip.smCount = wlRead(device, WL_REG_SM_COUNT);
  chip.warpsPerSm = wlRead(device, WL_REG_WARPS_PER_SM);
  chip.warpSize = wlRead(device, WL_REG_WARP_SIZE);
  chip.memoryBytes = (uint64_t)wlRead(device, WL_REG_MEMORY_MEGABYTES) << 20;
  return chip;
}

WlStatus wlOpen(WlDevice* device, const WlPlatform* platform) {
  device->platform = *platform;
  if (wlRead(device, WL_REG_ID) != WL_DEVICE_ID ||
      wlRead(device, WL_REG_VERSION) != WL_INTERFACE_VERSION) {
    return WL_NO_DEVICE;
  }
  device->capabilities = readCapabilities(device);
  const WlStatus stopped = stop(device);
  if (stopped != WL_OK) return stopped;

  device->lastFence = wlRead(device, WL_REG_FENCE);
  device->window = wlRead(device, WL_REG_WINDOW);
  device->videoBuffers = device->hostBuffers = NULL;
  device->local.bytes = 0;
  wlClearTables(device);
  writeWide(device, WL_REG_PAGE_TABLE_LOW, WL_REG_PAGE_TABLE_HIGH, wlRootTable(device));

  writeWide(device, WL_REG_RING_LOW, WL_REG_RING_HIGH,
            platform->mapDma(platform->context, device->ring, sizeof device->ring, false));
  wlWrite(device, WL_REG_RING_WORDS, WL_RING_WORDS);
  wlWrite(device, WL_REG_INTERRUPT_ENABLE, kInterrupts);
  start(device);
  return WL_OK;
}

WlStatus wlRecover(WlDevice* device) {
  const WlStatus stopped = stop(device);
  if (stopped == WL_OK) start(device);
  return stopped;
}

void wlCheckFault(WlDevice* device) {
  WlFault* fault = &device->fault;
  fault->kind = (WlFaultKind)wlRead(device, WL_REG_FAULT_KIND);
  if (fault->kind == WL_FAULT_NONE) return;
  fault->packet = wlRead(device, WL_REG_FAULT_PACKET);
  fault->address = wlRead(device, WL_REG_FAULT_ADDRESS_LOW);
  fault->address |= (uint64_t)wlRead(device, WL_REG_FAULT_ADDRESS_HIGH) << 32;
  fault->isWrite = wlRead(device, WL_REG_FAULT_WRITE) != 0;
  fault->pc = wlRead(device, WL_REG_FAULT_PC);
  fault->sm = wlRead(device, WL_REG_FAULT_SM);
  fault->blockX = wlRead(device, WL_REG_FAULT_BLOCK_X);
  fault->blockY = wlRead(device, WL_REG_FAULT_BLOCK_Y);
  fault->blockZ = wlRead(device, WL_REG_FAULT_BLOCK_Z);
  fault->thread = wlRead(device, WL_REG_FAULT_THREAD);
}

const char* wlFaultText(WlFaultKind kind) {
  switch (kind) {
#define WL_DESCRIBE(name, value, meaning) \
  case WL_FAULT_##name: return meaning;
    WL_FAULT_KINDS(WL_DESCRIBE)
#undef WL_DESCRIBE
  }
  return "unknown fault";
}
