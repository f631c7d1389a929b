#pragma once

#include "tlm/isa/texture/texel_axis.hpp"

namespace warploom::isa {

// One level of a texture, ready for addressing.
struct Mipmap {
  std::array<TexelAxis, 3> axes;
  std::uint64_t address = 0;
  std::uint64_t pitch = 0;
  std::uint64_t sliceBytes = 0;
};

}  // namespace warploom::isa
