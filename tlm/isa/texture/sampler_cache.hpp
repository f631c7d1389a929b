#pragma once

#include <vector>

#include "tlm/isa/texture/sampler.hpp"

namespace warploom::isa {

// Spares the host checking and preparing a descriptor for every instruction. It goes by the
// descriptor's bytes, so it is never stale and is no part of the chip.
class SamplerCache {
 public:
  explicit SamplerCache(bool decodesAstc) : decodesAstc_(decodesAstc) {}

  // Null if the descriptor is invalid, or does not suit the instruction or the chip. The sampler
  // lasts until the next call.
  const Sampler* find(const WlTexture& texture, const Modifiers& instruction);

 private:
  struct Entry {
    WlTexture texture;
    Modifiers instruction;
    Sampler sampler;
  };

  bool decodesAstc_;
  std::vector<Entry> entries_;
  std::size_t oldest_ = 0;
};

}  // namespace warploom::isa
