// What compiled code asks of the chip that loads it.
#pragma once

#include <cstdint>
#include <vector>

#include "tlm/config/config.hpp"
#include "toolchain/kernel.hpp"

namespace warploom::compiler {

// What the chip lacks is emulated, as in `warploom run`, so an image does not ask for it.
struct FeatureUse {
  std::uint32_t required = 0;        // WL_FEATURE_ bits
  std::vector<const char*> lacking;  // keys under `features`
};

FeatureUse featuresOf(const toolchain::Kernel& kernel, const Config& config);

inline unsigned addressBitsOfCode(const Config& config) {
  return config.features.addressBits > 32 ? 64 : 32;
}

}  // namespace warploom::compiler
