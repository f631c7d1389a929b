#pragma once

#include "tlm/isa/warp/warp.hpp"

namespace warploom::isa {

// The first operand of an Ipa: for each lane, its primitive's plane at the centre of its pixel.
Fault interpolate(const Instruction& instruction, const Warp& warp, LaneMask mask,
                  std::uint32_t* row);

}  // namespace warploom::isa
