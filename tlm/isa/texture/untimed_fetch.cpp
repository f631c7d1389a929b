#include "tlm/isa/texture/untimed_fetch.hpp"

namespace warploom::isa {

Fault UntimedTextures::fetch(const Decoded& decoded, Warp& warp, LaneMask mask) {
  operands_.read(decoded, warp, mask);
  return fetch(operands_);
}

Fault UntimedTextures::fetch(TextureOperands& operands) {
  while (operands.unserved != 0) {
    const std::uint64_t handle = operands.nextHandle();
    if (handle % WL_TEXTURE_ALIGNMENT != 0)
      return operands.faultOfNextHandle(FaultKind::BadTexture);
    WlTexture texture;
    if (const Fault fault = readDescriptor(handle, texture))
      return operands.faultOfNextHandle(fault.kind);
    const Sampler* sampler = samplers_.find(texture, operands.modifiers);
    if (sampler == nullptr) return operands.faultOfNextHandle(FaultKind::BadTexture);
    fetch_.start(operands, *sampler);
    for (const Access& tap : fetch_.taps()) {
      if (const Fault fault = memory_.perform(tap)) return fault;
    }
    fetch_.filter(astc_);
  }
  return {};
}

// A word for each lane of one load.
Fault UntimedTextures::readDescriptor(std::uint64_t handle, WlTexture& texture) {
  std::array<std::uint32_t, sizeof texture / 4> words{};
  descriptorLoad_.mask = firstLanes(words.size());
  descriptorLoad_.lanes = words.size();
  descriptorLoad_.result = words.data();
  for (std::size_t word = 0; word < words.size(); ++word)
    descriptorLoad_.address[word] = handle + 4 * word;
  const Fault fault = memory_.perform(descriptorLoad_);
  descriptorLoad_.result = nullptr;
  texture = std::bit_cast<WlTexture>(words);
  return fault;
}

}  // namespace warploom::isa
