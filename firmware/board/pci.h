// The PCI bus, which has no bridges.
#pragma once

#include "firmware/board/board.h"

enum { PCI_BARS = 6, PCI_LOCATIONS = 256 };

typedef struct PciBar {
  uintptr_t address;
  uint32_t bytes;  // 0 if there is none, if it is for I/O, or if there was no room for it
} PciBar;

typedef struct PciFunction {
  unsigned device, function;
  uint16_t vendorId, deviceId;
  uint32_t classCode;
  PciBar bars[PCI_BARS];
  unsigned interruptSource;  // of the PLIC; 0 if it has no interrupt
} PciFunction;

// Reads the identity of the function at a location: 8 * device + function. False if none is there.
bool pciProbe(unsigned location, PciFunction* found);
// The first function with these IDs.
bool pciFind(uint16_t vendorId, uint16_t deviceId, PciFunction* found);

// Sizes the memory BARs, gives them addresses and lets them answer. Those in `bars` are kept, so
// this also restores a function after a reset.
void pciAssignBars(PciFunction* function);
void pciEnableBusMastering(const PciFunction* function);

// Configuration space. `bytes` is 1, 2 or 4, and the offset a multiple of it.
uint32_t pciRead(const PciFunction* function, unsigned offset, unsigned bytes);
void pciWrite(const PciFunction* function, unsigned offset, unsigned bytes, uint32_t value);
