// The GPU as a PCI function, defined once for the board, the firmware and the manual.
#pragma once

enum {
  WL_PCI_VENDOR_ID = 0x1234,  // the one that emulated devices use, in QEMU and Bochs
  WL_PCI_DEVICE_ID = 0x574c,  // "WL"
  WL_PCI_CLASS = 0x030200,    // display controller, 3D
  WL_PCI_REVISION = 1,
};

// Both BARs are 32-bit memory BARs, and not prefetchable.
enum {
  WL_PCI_BAR_REGISTERS = 0,
  WL_PCI_BAR_WINDOW = 1,
  WL_PCI_BAR_BYTES = 0x10000,
};

// clang-format off
// X(name, offset, bytes, reset value, writable bits, meaning): a type-0 header and one capability.
// The rest of configuration space reads as 0, and ignores writes.
#define WL_PCI_REGISTERS(X) \
  X(VENDOR_ID,       0x00, 2, WL_PCI_VENDOR_ID, 0, "Identifies the maker") \
  X(DEVICE_ID,       0x02, 2, WL_PCI_DEVICE_ID, 0, "Identifies the device") \
  X(COMMAND,         0x04, 2, 0,      0x0406,     "Bit 1: the BARs answer. Bit 2: bus mastering, for DMA. Bit 10: interrupt disable") \
  X(STATUS,          0x06, 2, 0x0010, 0,          "Bit 3: the GPU asks for its interrupt, disabled or not. Bit 4: it has capabilities") \
  X(REVISION,        0x08, 1, WL_PCI_REVISION, 0, "Revision") \
  X(CLASS,           0x09, 3, WL_PCI_CLASS, 0,    "Class, subclass and programming interface") \
  X(HEADER_TYPE,     0x0e, 1, 0,      0,          "Type 0, with one function") \
  X(BAR0,            0x10, 4, 0,      0xffff0000, "Address of the registers") \
  X(BAR1,            0x14, 4, 0,      0xffff0000, "Address of the window onto video memory") \
  X(CAPABILITIES,    0x34, 1, 0x40,   0,          "Offset of the first capability") \
  X(INTERRUPT_LINE,  0x3c, 1, 0,      0xff,       "For software's own use") \
  X(INTERRUPT_PIN,   0x3d, 1, 1,      0,          "INTA") \
  X(AF_ID,           0x40, 2, 0x0013, 0,          "The Advanced Features capability, which is the last") \
  X(AF_LENGTH,       0x42, 1, 6,      0,          "Its length") \
  X(AF_CAPABILITIES, 0x43, 1, 0x03,   0,          "Bit 0: it has AF_STATUS. Bit 1: it has function-level reset") \
  X(AF_CONTROL,      0x44, 1, 0,      0,          "Bit 0: writing 1 resets the GPU and this configuration space") \
  X(AF_STATUS,       0x45, 1, 0,      0,          "Bit 0: DMA is waiting for its answer, which RAM gives at once")
// clang-format on

#define WL_ENUMERATE(name, offset, bytes, reset, writable, meaning) WL_PCI_REG_##name = (offset),
typedef enum WlPciRegister { WL_PCI_REGISTERS(WL_ENUMERATE) } WlPciRegister;
#undef WL_ENUMERATE

enum {
  WL_PCI_COMMAND_MEMORY = 1 << 1,
  WL_PCI_COMMAND_BUS_MASTER = 1 << 2,
  WL_PCI_COMMAND_INTERRUPT_DISABLE = 1 << 10,
  WL_PCI_STATUS_INTERRUPT = 1 << 3,
  WL_PCI_AF_CONTROL_RESET = 1 << 0,
};
