#pragma once

#include "firmware/include/warploom/texture.h"
#include "tlm/isa/instruction.hpp"

namespace warploom::isa {

// Whether the descriptor keeps the rules of texture.h, and suits the instruction.
bool canSample(const WlTexture& texture, const Modifiers& instruction);

}  // namespace warploom::isa
