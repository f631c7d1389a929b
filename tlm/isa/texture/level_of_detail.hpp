// Which mipmap levels a lane reads, as in section 8.14 of the OpenGL 4.5 specification.
#pragma once

#include <span>

#include "firmware/include/warploom/texture.h"
#include "tlm/isa/texture/coordinates.hpp"

namespace warploom::isa {

struct LevelChoice {
  std::uint8_t level = 0;
  std::uint8_t weightOfNext = 0;  // in 256ths; at 0 the next level is not read
  bool minifies = false;

  [[nodiscard]] unsigned count() const { return weightOfNext != 0 ? 2 : 1; }
  bool operator==(const LevelChoice&) const = default;
};

// The logarithm of the longer step, in texels of the first level, from a quad's first lane to the
// one beside it or the one above it.
double levelOfDetail(std::span<const LaneCoordinates, kQuadLanes> quad, Shape shape,
                     const WlTexture& texture);

// `texture.levels` is at least 1.
LevelChoice chooseLevel(double levelOfDetail, const WlTexture& texture);

}  // namespace warploom::isa
