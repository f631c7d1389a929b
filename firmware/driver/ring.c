// The command ring, and the fences that say how far the GPU has come in it.
#include "firmware/driver/internal.h"

enum { kFenceWords = 1 + sizeof(WlFencePacket) / 4 };

static uint32_t wordsFor(size_t bytes) {
  return (uint32_t)((bytes + 3) / 4);
}

// One word always stays free, so that a full ring does not look empty.
static uint32_t freeWords(const WlDevice* device) {
  return (device->get - device->put - 1) % WL_RING_WORDS;
}

static void putWord(WlDevice* device, uint32_t word) {
  device->ring[device->put] = word;
  device->put = (device->put + 1) % WL_RING_WORDS;
}

static void putBytes(WlDevice* device, const uint8_t* bytes, size_t count) {
  for (size_t start = 0; start < count; start += 4) {
    uint32_t word = 0;
    for (size_t i = 0; i < 4 && start + i < count; ++i) word |= (uint32_t)bytes[start + i] << 8 * i;
    putWord(device, word);
  }
}

// Each packet leaves room for a fence after it, which is what a full ring is waited on with.
static WlStatus makeRoom(WlDevice* device, uint32_t words) {
  if (freeWords(device) >= words + kFenceWords) return WL_OK;
  device->get = wlRead(device, WL_REG_RING_GET);
  if (freeWords(device) >= words + kFenceWords) return WL_OK;
  return wlFinish(device);
}

WlStatus wlAppend(WlDevice* device, WlOpcode opcode, const void* fields, size_t fieldBytes,
                  const void* tail, size_t tailBytes) {
  if (device->fault.kind != WL_FAULT_NONE) return WL_FAULTED;
  const uint32_t words = wordsFor(fieldBytes) + wordsFor(tailBytes);
  const WlStatus room = makeRoom(device, 1 + words);
  if (room != WL_OK) return room;
  putWord(device, wlHeader(opcode, words));
  putBytes(device, fields, fieldBytes);
  putBytes(device, tail, tailBytes);
  device->queuedSinceFence = true;
  return WL_OK;
}

void wlRingDoorbell(WlDevice* device) {
  wlWrite(device, WL_REG_RING_PUT, device->put);
}

WlStatus wlSubmit(WlDevice* device, WlOpcode opcode, const void* fields, size_t fieldBytes) {
  const WlStatus status = wlAppend(device, opcode, fields, fieldBytes, NULL, 0);
  if (status == WL_OK) wlRingDoorbell(device);
  return status;
}

WlStatus wlFence(WlDevice* device, WlFence* fence) {
  if (device->fault.kind != WL_FAULT_NONE) return WL_FAULTED;
  if (device->queuedSinceFence) {
    device->queuedSinceFence = false;
    putWord(device, wlHeader(WL_PACKET_FENCE, kFenceWords - 1));
    putWord(device, (uint32_t)++device->lastFence);
    wlRingDoorbell(device);
  }
  *fence = device->lastFence;
  return WL_OK;
}

// The register holds the lower half of a fence that is no later than the last.
static void readFence(WlDevice* device) {
  const uint32_t behind = (uint32_t)device->lastFence - wlRead(device, WL_REG_FENCE);
  if (behind < device->lastFence - device->reachedFence) {
    device->reachedFence = device->lastFence - behind;
  }
}

static WlStatus knownState(const WlDevice* device, WlFence fence) {
  if (fence > device->lastFence) return WL_INVALID;
  if (fence <= device->reachedFence) return WL_OK;
  return device->fault.kind == WL_FAULT_NONE ? WL_NOT_READY : WL_FAULTED;
}

WlStatus wlPoll(WlDevice* device, WlFence fence) {
  if (knownState(device, fence) == WL_NOT_READY) readFence(device);
  if (knownState(device, fence) == WL_NOT_READY) {
    wlCheckFault(device);
    // Fences may have been reached between the two reads.
    if (device->fault.kind != WL_FAULT_NONE) readFence(device);
  }
  return knownState(device, fence);
}

WlStatus wlWait(WlDevice* device, WlFence fence) {
  WlStatus status = knownState(device, fence);
  while (status == WL_NOT_READY) {
    if (!device->platform.waitForInterrupt(device->platform.context)) return WL_HUNG;
    // Acknowledge before looking, so that a fence after the look interrupts again. A fault's
    // interrupt stays up until recovery, for whichever wait it concerns.
    wlWrite(device, WL_REG_INTERRUPT_STATUS, WL_INTERRUPT_FENCE);
    status = wlPoll(device, fence);
  }
  return status;
}

WlStatus wlFinish(WlDevice* device) {
  WlFence fence = 0;
  WlStatus status = wlFence(device, &fence);
  if (status == WL_OK) status = wlWait(device, fence);
  if (status == WL_OK) device->get = device->put;
  return status;
}
