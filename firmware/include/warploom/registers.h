// The GPU's registers, defined once for the model, the driver and the manual.
#pragma once

// The device's address range holds the registers and, above them, a window onto video memory.
enum {
  WL_WINDOW_OFFSET = 0x10000,
  WL_WINDOW_BYTES = 0x10000,
};

enum {
  WL_DEVICE_ID = 0x574c4f4d,  // "WLOM"
  WL_INTERFACE_VERSION = 1,
};

// Read only; read only and set by the chip's configuration; read and write; write 1 to clear.
typedef enum WlAccess { WL_ACCESS_RO, WL_ACCESS_CHIP, WL_ACCESS_RW, WL_ACCESS_W1C } WlAccess;

// clang-format off
// X(name, offset, access, reset value, meaning). All are 32 bits wide.
#define WL_REGISTERS(X) \
  X(ID,                 0x000, RO,   WL_DEVICE_ID, "Identifies the device") \
  X(VERSION,            0x004, RO,   WL_INTERFACE_VERSION, "Version of the registers, packets and page tables") \
  X(ISA_VERSION,        0x008, CHIP, 0, "Version of the instruction set") \
  X(SM_COUNT,           0x00c, CHIP, 0, "Streaming multiprocessors") \
  X(WARPS_PER_SM,       0x010, CHIP, 0, "Warp slots of an SM") \
  X(WARP_SIZE,          0x014, CHIP, 0, "Threads in a warp") \
  X(MEMORY_MEGABYTES,   0x018, CHIP, 0, "Video memory, in MiB") \
  X(CONTROL,            0x100, RW,   0, "Bit 0, RUN: setting it starts the ring; clearing it aborts the work under way") \
  X(STATUS,             0x104, RO,   0, "Bit 0, RUNNING: follows RUN, once the start or the abort is complete") \
  X(INTERRUPT_STATUS,   0x108, W1C,  0, "Bit 0, FENCE: a fence was reached. Bit 1, FAULT: the ring has halted") \
  X(INTERRUPT_ENABLE,   0x10c, RW,   0, "The bits of INTERRUPT_STATUS that raise the interrupt") \
  X(WINDOW,             0x110, RW,   0, "Physical address that the window starts at, in units of its size") \
  X(PAGE_TABLE_LOW,     0x118, RW,   0, "Address of the root page table in video memory; read at the start") \
  X(PAGE_TABLE_HIGH,    0x11c, RW,   0, "Its upper half") \
  X(RING_LOW,           0x200, RW,   0, "Bus address of the ring, a multiple of 4; read at the start") \
  X(RING_HIGH,          0x204, RW,   0, "Its upper half") \
  X(RING_WORDS,         0x208, RW,   0, "Length of the ring in 32-bit words; read at the start") \
  X(RING_PUT,           0x20c, RW,   0, "The doorbell: index of the word after the last packet") \
  X(RING_GET,           0x210, RO,   0, "Index of the first packet that is not complete; 0 at the start") \
  X(FENCE,              0x214, RO,   0, "Value of the last fence reached") \
  X(FAULT_KIND,         0x300, RO,   0, "Why the ring has halted; 0 at the start") \
  X(FAULT_PACKET,       0x304, RO,   0, "Opcode of the packet at fault; 0 if none could be read") \
  X(FAULT_ADDRESS_LOW,  0x308, RO,   0, "Address of the access at fault") \
  X(FAULT_ADDRESS_HIGH, 0x30c, RO,   0, "Its upper half") \
  X(FAULT_WRITE,        0x310, RO,   0, "1 if that access was a write") \
  X(FAULT_PC,           0x314, RO,   0, "In a kernel: the instruction, in 64-bit words from its start") \
  X(FAULT_SM,           0x318, RO,   0, "In a kernel: the SM") \
  X(FAULT_BLOCK_X,      0x31c, RO,   0, "In a kernel: the block's column") \
  X(FAULT_BLOCK_Y,      0x320, RO,   0, "In a kernel: the block's row") \
  X(FAULT_BLOCK_Z,      0x324, RO,   0, "In a kernel: the block's layer") \
  X(FAULT_THREAD,       0x328, RO,   0, "In a kernel: the thread, counted through the block, x first")

// X(name, value, meaning)
#define WL_FAULT_KINDS(X) \
  X(NONE,                  0,  "no fault") \
  X(UNMAPPED,              1,  "access to an unmapped address") \
  X(WRITE_PROTECTED,       2,  "write to a read-only page") \
  X(MISALIGNED,            3,  "misaligned access") \
  X(SHARED_OUT_OF_RANGE,   4,  "access outside the block's shared memory") \
  X(LOCAL_OUT_OF_RANGE,    5,  "access outside the thread's local memory") \
  X(CONSTANT_OUT_OF_RANGE, 6,  "access outside constant memory") \
  X(ILLEGAL_INSTRUCTION,   7,  "illegal instruction") \
  X(TRAP,                  8,  "trap") \
  X(BUS_ERROR,             9,  "access refused by the host or by video memory") \
  X(BAD_RING,              64, "ring misaligned, or RING_PUT outside it") \
  X(BAD_PACKET,            65, "malformed packet") \
  X(BAD_LAUNCH,            66, "launch outside the chip's limits") \
  X(LAUNCH_TOO_LARGE,      67, "block needs more than an SM has")
// clang-format on

#define WL_ENUMERATE(name, offset, access, reset, meaning) WL_REG_##name = (offset),
typedef enum WlRegister { WL_REGISTERS(WL_ENUMERATE) } WlRegister;
#undef WL_ENUMERATE

#define WL_ENUMERATE(name, value, meaning) WL_FAULT_##name = (value),
typedef enum WlFaultKind { WL_FAULT_KINDS(WL_ENUMERATE) } WlFaultKind;
#undef WL_ENUMERATE

enum {
  WL_CONTROL_RUN = 1 << 0,
  WL_STATUS_RUNNING = 1 << 0,
  WL_INTERRUPT_FENCE = 1 << 0,
  WL_INTERRUPT_FAULT = 1 << 1,
};
