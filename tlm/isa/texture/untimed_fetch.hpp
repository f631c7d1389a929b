#pragma once

#include "tlm/isa/texture/fetch.hpp"
#include "tlm/isa/texture/sampler_cache.hpp"
#include "tlm/isa/warp/interpreter.hpp"

namespace warploom::isa {

// Fast mode's tex instruction: no cache stands between it and memory.
class UntimedTextures {
 public:
  UntimedTextures(GlobalMemory& memory, bool decodesAstc)
      : memory_(memory), samplers_(decodesAstc) {}

  Fault fetch(const Decoded& decoded, Warp& warp, LaneMask mask);
  // Of their unserved lanes.
  Fault fetch(TextureOperands& operands);

 private:
  Fault readDescriptor(std::uint64_t handle, WlTexture& texture);

  GlobalMemory& memory_;
  SamplerCache samplers_;
  TextureOperands operands_;
  Access descriptorLoad_;
  TextureFetch fetch_;
};

}  // namespace warploom::isa
