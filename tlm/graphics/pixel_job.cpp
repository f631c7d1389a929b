#include "tlm/graphics/pixel_job.hpp"

#include <bit>
#include <cmath>

namespace warploom::graphics {

static_assert(sizeof(WlQuad) == 4 * sizeof(std::uint32_t));

void PixelJob::close() {
  reset(*draw, draw->fragmentLaunch, draw->fragmentBytes(shapes.size()));
  lanes = 4 * quads.size();
  const std::size_t firstPlanes = draw->lanes / 4 * sizeof(WlQuad) + bytes.output;
  const std::size_t planeBytes = wlPlaneCount(&draw->linkage) * sizeof(WlPlane);
  for (std::size_t i = 0; i < shapes.size(); ++i)
    std::memcpy(&buffer[firstPlanes + i * planeBytes], shapes[i]->planes.data(), planeBytes);
  for (std::size_t i = 0; const Quad& quad : quads) {
    const Shape& shape = *shapes[quad.shape];
    const WlQuad record{quad.x,
                        quad.y,
                        static_cast<std::uint16_t>(firstPlanes + quad.shape * planeBytes),
                        shape.isFrontFacing,
                        static_cast<float>(quad.x - shape.originX) + 0.5F,
                        static_cast<float>(quad.y - shape.originY) + 0.5F};
    std::memcpy(&buffer[i++ * sizeof record], &record, sizeof record);
  }
}

QuadMask PixelJob::survivors(std::size_t quad) const {
  QuadMask mask = quads[quad].covered;
  if (!draw->shaderHas(WL_SHADER_DISCARDS)) return mask;
  const unsigned row = wlFragmentOutputRows(draw->linkage.flags) - 1;
  for (unsigned pixel = 0; pixel < 4; ++pixel) {
    if (output(row, 4 * quad + pixel) != 0) mask &= ~(0x1111U << pixel);
  }
  return mask;
}

Colour PixelJob::colourOf(unsigned lane) const {
  return std::bit_cast<Colour>(
      std::array{output(0, lane), output(1, lane), output(2, lane), output(3, lane)});
}

std::uint32_t PixelJob::depthOf(unsigned lane) const {
  return std::lround(double{saturated(std::bit_cast<float>(output(4, lane)))} * kFarthestDepth);
}

}  // namespace warploom::graphics
