// Where the board's devices lie: as on QEMU's virt.
#pragma once

#include <cstdint>

namespace warploom::board {

struct AddressRange {
  std::uint64_t base;
  std::uint64_t bytes;

  [[nodiscard]] constexpr std::uint64_t last() const { return base + bytes - 1; }
  [[nodiscard]] constexpr bool holds(std::uint64_t address, std::uint64_t length) const {
    return address >= base && length <= bytes && address - base <= bytes - length;
  }
};

inline constexpr AddressRange kExitDevice{0x0010'0000, 0x1000};
inline constexpr AddressRange kClint{0x0200'0000, 0x1'0000};
inline constexpr AddressRange kPlic{0x0c00'0000, 0x60'0000};
inline constexpr AddressRange kUart{0x1000'0000, 0x100};
inline constexpr AddressRange kEcam{0x3000'0000, 0x1000'0000};
inline constexpr AddressRange kPciWindow{0x4000'0000, 0x4000'0000};
inline constexpr AddressRange kRam{0x8000'0000, 128 << 20};

// The configuration space of function 00:01.0, within ECAM.
inline constexpr AddressRange kGpuFunction{1 << 15, 0x1000};

// The PLIC's sources.
inline constexpr unsigned kUartSource = 10;
inline constexpr unsigned kGpuSource = 33;

}  // namespace warploom::board
