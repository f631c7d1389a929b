#include "tlm/isa/warp/interpolation.hpp"

#include <cstring>

#include "firmware/include/warploom/graphics.h"

namespace warploom::isa {
namespace {

template <class Record>
bool read(const std::vector<std::uint8_t>& shared, std::uint64_t address, Record& record) {
  if (address + sizeof record > shared.size()) return false;
  std::memcpy(&record, &shared[address], sizeof record);
  return true;
}

}  // namespace

// As on the chip, a quad's plane is evaluated once, and its other pixels are a step away.
Fault interpolate(const Instruction& instruction, const Warp& warp, LaneMask mask,
                  std::uint32_t* row) {
  const std::vector<std::uint8_t>& shared = warp.block->shared;
  for (unsigned lane = 0; lane < warp.lanes; lane += 4) {
    if ((mask >> lane & 0xf) == 0) continue;
    WlQuad quad{};
    WlPlane plane{};
    std::uint64_t address = lane / 4 * sizeof quad;
    const bool hasQuad = read(shared, address, quad);
    if (hasQuad) address = std::uint64_t{quad.planes} + instruction.src[0].value;
    if (!hasQuad || !read(shared, address, plane))
      return {.kind = FaultKind::SharedOutOfRange, .address = address, .thread = lane};

    const float first = plane.atOrigin + plane.perX * quad.offsetX + plane.perY * quad.offsetY;
    const std::array values{first, first + plane.perX, first + plane.perY,
                            first + plane.perX + plane.perY};
    std::memcpy(row + lane, values.data(), sizeof values);
  }
  return {};
}

}  // namespace warploom::isa
