#include "firmware/board/pci.h"

#include "firmware/include/warploom/pci.h"

enum { NO_VENDOR = 0xffff, BAR_IO = 1 << 0, BAR_64_BIT = 1 << 2, BAR_FLAGS = 0xf };

static uintptr_t addressOf(const PciFunction* function, unsigned offset) {
  return BOARD_PCI_CONFIGURATION + (function->device << 15 | function->function << 12 | offset);
}

uint32_t pciRead(const PciFunction* function, unsigned offset, unsigned bytes) {
  const uintptr_t address = addressOf(function, offset);
  if (bytes == 1) return *(volatile uint8_t*)address;
  if (bytes == 2) return *(volatile uint16_t*)address;
  return *(volatile uint32_t*)address;
}

void pciWrite(const PciFunction* function, unsigned offset, unsigned bytes, uint32_t value) {
  const uintptr_t address = addressOf(function, offset);
  if (bytes == 1) {
    *(volatile uint8_t*)address = value;
  } else if (bytes == 2) {
    *(volatile uint16_t*)address = value;
  } else {
    *(volatile uint32_t*)address = value;
  }
}

bool pciProbe(unsigned location, PciFunction* found) {
  *found = (PciFunction){.device = location / 8, .function = location % 8};
  found->vendorId = pciRead(found, WL_PCI_REG_VENDOR_ID, 2);
  if (found->vendorId == NO_VENDOR) return false;
  found->deviceId = pciRead(found, WL_PCI_REG_DEVICE_ID, 2);
  found->classCode = pciRead(found, WL_PCI_REG_REVISION, 4) >> 8;

  // Each slot's four pins reach the four sources turned by one more place.
  const unsigned pin = pciRead(found, WL_PCI_REG_INTERRUPT_PIN, 1);
  if (pin != 0) found->interruptSource = BOARD_PCI_FIRST_SOURCE + (found->device + pin - 1) % 4;
  return true;
}

bool pciFind(uint16_t vendorId, uint16_t deviceId, PciFunction* found) {
  for (unsigned location = 0; location < PCI_LOCATIONS; ++location) {
    if (pciProbe(location, found) && found->vendorId == vendorId && found->deviceId == deviceId) {
      return true;
    }
  }
  return false;
}

// A BAR is aligned to its size.
static PciBar allocate(uint32_t bytes) {
  static uint64_t next = BOARD_PCI_MEMORY;
  const uint64_t address = (next + bytes - 1) & ~(uint64_t)(bytes - 1);
  if (address + bytes > (uint64_t)BOARD_PCI_MEMORY + BOARD_PCI_MEMORY_BYTES) return (PciBar){0};
  next = address + bytes;
  return (PciBar){address, bytes};
}

void pciAssignBars(PciFunction* function) {
  const uint32_t command = pciRead(function, WL_PCI_REG_COMMAND, 2);
  pciWrite(function, WL_PCI_REG_COMMAND, 2, command & ~WL_PCI_COMMAND_MEMORY);
  for (unsigned i = 0; i < PCI_BARS; ++i) {
    // Written with ones, a BAR keeps only the address bits above its size.
    const unsigned offset = WL_PCI_REG_BAR0 + 4 * i;
    pciWrite(function, offset, 4, UINT32_MAX);
    const uint32_t kept = pciRead(function, offset, 4);
    const uint32_t bytes = kept & BAR_IO ? 0 : -(kept & ~BAR_FLAGS);

    PciBar* bar = &function->bars[i];
    if (bytes != 0 && bar->bytes == 0) *bar = allocate(bytes);
    pciWrite(function, offset, 4, bar->address);
    if (!(kept & BAR_IO) && kept & BAR_64_BIT) {
      pciWrite(function, offset + 4, 4, 0);
      ++i;
    }
  }
  pciWrite(function, WL_PCI_REG_COMMAND, 2, command | WL_PCI_COMMAND_MEMORY);
}

void pciEnableBusMastering(const PciFunction* function) {
  const uint32_t command = pciRead(function, WL_PCI_REG_COMMAND, 2);
  pciWrite(function, WL_PCI_REG_COMMAND, 2, command | WL_PCI_COMMAND_BUS_MASTER);
}
