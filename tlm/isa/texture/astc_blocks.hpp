#pragma once

#include "tlm/isa/texture/astc_codec.hpp"
#include "tlm/isa/texture/footprints.hpp"

namespace warploom::isa {

// Replaces the first word of each block that the taps have loaded by the RGBA8 texel that is meant.
void decodeAstcTaps(AstcShape shape, const Footprints& footprints);

}  // namespace warploom::isa
