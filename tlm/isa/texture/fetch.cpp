#include "tlm/isa/texture/fetch.hpp"

namespace warploom::isa {
namespace {

Type typeOfSize(unsigned bytes) {
  constexpr std::array kTypes{Type::U8, Type::U16, Type::U32, Type::U64, Type::B128};
  return kTypes[lowestBit(bytes)];
}

}  // namespace

void TextureOperands::read(const Decoded& decoded, Warp& warp, LaneMask guarded) {
  const Instruction& instruction = decoded.instruction;
  modifiers = instruction.modifiers;
  unserved = guarded;
  lanes = warp.lanes;
  result = decoded.resultIn(warp);

  const LaneAddresses descriptors = decoded.addressesOf(0, warp, firstLanes(lanes));
  for (unsigned lane = 0; lane < lanes; ++lane) handles[lane] = descriptors.of(lane);
  const std::uint32_t* rows = decoded.sources[1].in(warp);
  for (unsigned row = 0, width = sourceWidth(instruction, 1); row < width; ++row) {
    for (unsigned lane = 0; lane < lanes; ++lane) coordinates[lane][row] = rows[row * lanes + lane];
  }
}

void TextureFetch::start(TextureOperands& operands, const Sampler& sampler) {
  const std::uint64_t handle = operands.nextHandle();
  LaneMask lanes = operands.unserved;
  for (const unsigned lane : BitsOf(lanes)) {
    if (operands.handles[lane] != handle) lanes &= ~bit(lane);
  }
  operands.unserved &= ~lanes;

  const WlTexture& texture = sampler.texture();
  filter_ = Filter(texture, operands.modifiers);
  block_ = {texture.blockWidth, texture.blockHeight};
  result_ = operands.result;
  sampler.locate(operands.coordinates, lanes, footprints_);
  const unsigned bytes = wlElementBytes(&texture);
  const std::size_t wordsPerTap = std::size_t{(bytes + 3) / 4} * operands.lanes;
  for (unsigned tap = 0; tap < footprints_.tapCount(); ++tap) {
    Access& load = footprints_.taps[tap];
    load.type = typeOfSize(bytes);
    load.lanes = operands.lanes;
    load.result = &texels_[tap * wordsPerTap];
  }
}

void TextureFetch::filter(AstcBlocks* astc) {
  if (block_.width != 0) astc->decodeTaps(block_, footprints_);
  filter_.apply(footprints_, result_);
}

}  // namespace warploom::isa
