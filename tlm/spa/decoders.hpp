#pragma once

#include <memory>

#include "tlm/config/config.hpp"
#include "tlm/isa/texture/astc_blocks.hpp"
#include "tlm/isa/warp/decoder.hpp"

namespace warploom {

// What the host works out once for all the SMs and texture units of one GPU.
struct Decoders {
  explicit Decoders(const Config& config)
      : instructions(config.sm.warpSize),
        astc(config.features.astc ? std::make_unique<isa::AstcBlocks>() : nullptr) {}

  isa::Decoder instructions;
  std::unique_ptr<isa::AstcBlocks> astc;  // with features.astc
};

}  // namespace warploom
