// What the driver's files share.
#pragma once

#include "firmware/include/warploom/driver.h"
#include "firmware/include/warploom/page_table.h"

static inline uint32_t wlReadRegister(WlDevice* device, uint32_t offset) {
  uint32_t value = 0;
  device->platform.read(device->platform.context, offset, &value, 1);
  return value;
}

static inline void wlWriteRegister(WlDevice* device, uint32_t offset, uint32_t value) {
  device->platform.write(device->platform.context, offset, &value, 1);
}

static inline uint32_t wlReadChannel(WlDevice* device, WlRegister name) {
  return wlReadRegister(device, wlChannelRegister(device->selected->index, name));
}

static inline void wlWriteChannel(WlDevice* device, WlRegister name, uint32_t value) {
  wlWriteRegister(device, wlChannelRegister(device->selected->index, name), value);
}

static inline uint64_t wlMin(uint64_t a, uint64_t b) {
  return a < b ? a : b;
}

static inline bool wlIsSameText(const char* a, const char* b) {
  for (; *a == *b; ++a, ++b) {
    if (*a == '\0') return true;
  }
  return false;
}

// image_check.c: null if code with these needs suits the chip; otherwise why not.
const char* wlWhyUnsuitable(uint32_t isaVersion, uint32_t features, uint32_t warpSize,
                            uint32_t addressBits, const WlCapabilities* chip);

// device.c: fills in the selected channel's fault, and the device's, if it has halted.
void wlCheckFault(WlDevice* device);

// ring.c: adds a packet of fields and a tail, which the GPU sees at the next doorbell.
WlStatus wlAppend(WlDevice* device, WlOpcode opcode, const void* fields, size_t fieldBytes,
                  const void* tail, size_t tailBytes);
void wlRingDoorbell(WlDevice* device);
// Both at once, for a packet without a tail.
WlStatus wlSubmit(WlDevice* device, WlOpcode opcode, const void* fields, size_t fieldBytes);
// Appends an invalidate of these caches, and of the TLBs if the channel has them marked.
WlStatus wlInvalidate(WlDevice* device, uint32_t caches);
// Every channel invalidates these before it next needs them, since any of them may be served first.
void wlMarkStale(WlDevice* device, uint32_t caches);
// Clears these interrupts of the selected channel, and all of the others', which share the line.
void wlAcknowledge(WlDevice* device, uint32_t own);
// Waits for every channel. Returns what wlFinish does, or WL_HUNG if another channel hung.
WlStatus wlFinishAll(WlDevice* device);

// memory.c: wlAllocate, for the driver's own addresses too.
WlStatus wlAllocateAnywhere(WlDevice* device, WlBuffer* buffer, uint64_t address, uint64_t bytes);
bool wlIsRangeInUse(const WlDevice* device, uint64_t address, uint64_t bytes);

// page_tables.c. The tables have the top of video memory to themselves.
uint64_t wlTableFloor(const WlDevice* device);
uint64_t wlRootTable(const WlDevice* device);
// Moves the window if need be, and returns the offset at which `physical` shows.
uint32_t wlReveal(WlDevice* device, uint64_t physical);
void wlClearTables(WlDevice* device);
// Both are for a buffer that is in neither of the device's lists. Mapping fails, and changes
// nothing, if the tables have no room left.
bool wlMapPages(WlDevice* device, const WlBuffer* buffer);
void wlUnmapPages(WlDevice* device, const WlBuffer* buffer);
