#include "platform/board/config_space.hpp"

#include <cstring>
#include <utility>

#include "firmware/include/warploom/registers.h"
#include "platform/board/memory_map.hpp"

namespace warploom::board {

static_assert(int{WL_PCI_BAR_BYTES} == int{WL_WINDOW_OFFSET});
static_assert(int{WL_PCI_BAR_BYTES} == int{WL_WINDOW_BYTES});

ConfigSpace::ConfigSpace() {
  const auto declare = [this](unsigned offset, unsigned bytes, std::uint32_t reset,
                              std::uint32_t writable) {
    std::memcpy(&values_[offset], &reset, bytes);
    std::memcpy(&writable_[offset], &writable, bytes);
  };
#define WL_DECLARE(name, offset, bytes, reset, writable, meaning) \
  declare(offset, bytes, reset, writable);
  WL_PCI_REGISTERS(WL_DECLARE)
#undef WL_DECLARE
}

void ConfigSpace::read(unsigned offset, std::span<unsigned char> data) const {
  for (unsigned char& byte : data) {
    byte = offset < kBytes ? values_[offset] : 0;
    ++offset;
  }
}

void ConfigSpace::write(unsigned offset, std::span<const unsigned char> data) {
  for (const unsigned char byte : data) {
    if (offset >= kBytes) return;
    values_[offset] = (values_[offset] & ~writable_[offset]) | (byte & writable_[offset]);
    ++offset;
  }
}

bool ConfigSpace::commands(unsigned bit) const {
  return (wordAt(WL_PCI_REG_COMMAND) & bit) != 0;
}

void ConfigSpace::showInterrupt(bool isRequested) {
  values_[WL_PCI_REG_STATUS] &= ~WL_PCI_STATUS_INTERRUPT;
  if (isRequested) values_[WL_PCI_REG_STATUS] |= WL_PCI_STATUS_INTERRUPT;
}

std::optional<std::uint64_t> ConfigSpace::decode(std::uint64_t address, unsigned bytes) const {
  if (!commands(WL_PCI_COMMAND_MEMORY)) return std::nullopt;
  for (const auto& [bar, start] :
       {std::pair<unsigned, unsigned>{WL_PCI_REG_BAR0, 0}, {WL_PCI_REG_BAR1, WL_WINDOW_OFFSET}}) {
    const AddressRange range{wordAt(bar), WL_PCI_BAR_BYTES};
    if (range.holds(address, bytes)) return start + (address - range.base);
  }
  return std::nullopt;
}

std::uint32_t ConfigSpace::wordAt(unsigned offset) const {
  std::uint32_t word = 0;
  std::memcpy(&word, &values_[offset], sizeof word);
  return word;
}

}  // namespace warploom::board
