#pragma once

#include "tlm/isa/texture/fetch.hpp"
#include "tlm/isa/texture/sampler_cache.hpp"
#include "tlm/isa/warp/interpreter.hpp"

namespace warploom::isa {

// Fast mode's tex instruction: no cache stands between it and memory.
class UntimedTextures {
 public:
  // `astc` is null on a chip without it.
  UntimedTextures(GlobalMemory& memory, AstcBlocks* astc)
      : memory_(memory), astc_(astc), samplers_(astc != nullptr) {}

  Fault fetch(const Decoded& decoded, Warp& warp, LaneMask mask);
  // Of their unserved lanes.
  Fault fetch(TextureOperands& operands);

 private:
  Fault readDescriptor(std::uint64_t handle, WlTexture& texture);

  GlobalMemory& memory_;
  AstcBlocks* astc_;
  SamplerCache samplers_;
  TextureOperands operands_;
  Access descriptorLoad_;
  TextureFetch fetch_;
};

}  // namespace warploom::isa
