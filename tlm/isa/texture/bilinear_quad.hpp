// The everyday fetch, linear in two dimensions of a tiled texture, for a quad's four lanes in one
// host vector. It finds the same texels and weights as Sampler does lane by lane.
#pragma once

#include <span>

#include "tlm/isa/texture/coordinates.hpp"
#include "tlm/isa/texture/mipmap.hpp"

namespace warploom::isa {

// It has no border, and is small enough for 32-bit arithmetic.
bool suitsBilinearQuads(const WlTexture& texture);

// `levels` are the one or two that all the lanes read. False if a coordinate lies too far out.
bool locateBilinearQuad(const WlTexture& texture, std::span<const Mipmap> levels,
                        const WarpCoordinates& coordinates, unsigned firstLane,
                        Footprints& footprints);

}  // namespace warploom::isa
