#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>

#include "firmware/include/warploom/pci.h"

namespace warploom::board {

// The configuration space of the GPU's function, as pci.h defines it, in its state after reset.
class ConfigSpace {
 public:
  ConfigSpace();

  void read(unsigned offset, std::span<unsigned char> data) const;
  void write(unsigned offset, std::span<const unsigned char> data);

  // Whether this WL_PCI_COMMAND_ bit is set.
  [[nodiscard]] bool commands(unsigned bit) const;
  void showInterrupt(bool isRequested);

  // Where an access to PCI memory falls in the GPU's own address range, if a BAR claims it.
  [[nodiscard]] std::optional<std::uint64_t> decode(std::uint64_t address, unsigned bytes) const;

 private:
  static constexpr unsigned kBytes = 256;  // of a conventional function

  [[nodiscard]] std::uint32_t wordAt(unsigned offset) const;

  std::array<unsigned char, kBytes> values_{};
  std::array<unsigned char, kBytes> writable_{};
};

}  // namespace warploom::board
