#pragma once

#include <memory>
#include <vector>

#include "tlm/isa/texture/astc_codec.hpp"
#include "tlm/isa/texture/footprints.hpp"

namespace warploom::isa {

// Decodes ASTC blocks, and remembers recent ones. That takes megabytes and is no part of the chip,
// so all of a GPU's SMs share one.
class AstcBlocks {
 public:
  AstcBlocks();
  ~AstcBlocks();

  // Replaces the first word of each block that the taps have loaded by the RGBA8 texel it means.
  void decodeTaps(AstcShape shape, const Footprints& footprints);

 private:
  class OfShape;

  OfShape& of(AstcShape shape);

  std::vector<std::unique_ptr<OfShape>> shapes_;  // each made when first needed
};

}  // namespace warploom::isa
