#include "tlm/graphics/sample_operations.hpp"

#include <algorithm>

namespace warploom::graphics {
namespace {

constexpr unsigned kAlpha = 3;
constexpr std::uint32_t kByte = 0xff;

bool compares(unsigned compare, std::uint32_t incoming, std::uint32_t stored) {
  const unsigned outcome = incoming < stored ? WL_LESS : incoming == stored ? WL_EQUAL : WL_GREATER;
  return (compare & outcome) != 0;
}

std::uint32_t changedStencil(unsigned operation, std::uint32_t stencil, std::uint32_t reference) {
  switch (operation) {
    case WL_STENCIL_ZERO: return 0;
    case WL_STENCIL_REPLACE: return reference;
    case WL_STENCIL_INCREMENT: return std::min(stencil + 1, kByte);
    case WL_STENCIL_DECREMENT: return std::max(stencil, 1U) - 1;
    case WL_STENCIL_INVERT: return ~stencil;
    case WL_STENCIL_INCREMENT_WRAP: return stencil + 1;
    case WL_STENCIL_DECREMENT_WRAP: return stencil - 1;
    default: return stencil;
  }
}

float blended(const WlBlendRule& rule, const Colour& source, const Colour& destination,
              unsigned channel) {
  const std::array plainFactors{0.0F, source[channel], source[kAlpha], destination[channel],
                                destination[kAlpha]};
  const auto factor = [&](unsigned which) {
    return which % 2 == 0 ? plainFactors[which / 2] : 1 - plainFactors[which / 2];
  };
  const float ours = source[channel] * factor(rule.source);
  const float theirs = destination[channel] * factor(rule.destination);
  switch (rule.op) {
    case WL_BLEND_SUBTRACT: return ours - theirs;
    case WL_BLEND_REVERSE_SUBTRACT: return theirs - ours;
    case WL_BLEND_MIN: return std::min(source[channel], destination[channel]);
    case WL_BLEND_MAX: return std::max(source[channel], destination[channel]);
    default: return ours + theirs;
  }
}

}  // namespace

bool passesTests(const Draw& draw, bool isFrontFacing, std::uint32_t depth, std::uint32_t& stored) {
  bool passes = compares(draw.depthCompare, depth, stored >> 8);
  if (draw.has(WL_STENCIL_TEST)) {
    const WlStencilFace& face = isFrontFacing ? draw.frontStencil : draw.backStencil;
    unsigned operation = passes ? face.pass : face.depthFail;
    if (!compares(face.compare, draw.stencilReference & draw.stencilReadMask,
                  stored & draw.stencilReadMask)) {
      operation = face.fail;
      passes = false;
    }
    stored ^= (stored ^ changedStencil(operation, stored & kByte, draw.stencilReference)) &
              draw.stencilWriteMask;
  }
  if (passes && draw.has(WL_DEPTH_WRITE)) stored = depth << 8 | (stored & kByte);
  return passes;
}

std::uint32_t packColour(const Colour& colour) {
  std::uint32_t word = 0;
  for (unsigned channel = 0; channel < colour.size(); ++channel) {
    // NOLINTNEXTLINE(bugprone-incorrect-roundings): it is never negative, and lround is a call
    word |= static_cast<std::uint32_t>(saturated(colour[channel]) * kByte + 0.5F) << 8 * channel;
  }
  return word;
}

std::uint32_t combineColours(const Draw& draw, const Colour& source, std::uint32_t stored) {
  Colour result = source;
  if (draw.has(WL_BLEND)) {
    Colour ours;
    Colour theirs;
    for (unsigned channel = 0; channel < result.size(); ++channel) {
      ours[channel] = saturated(source[channel]);
      theirs[channel] = static_cast<float>(stored >> 8 * channel & kByte) / kByte;
    }
    for (unsigned channel = 0; channel < result.size(); ++channel) {
      result[channel] =
          blended(channel == kAlpha ? draw.alphaBlend : draw.colourBlend, ours, theirs, channel);
    }
  }
  std::uint32_t written = 0;
  for (unsigned channel = 0; channel < result.size(); ++channel)
    written |= (draw.colourMask >> channel & 1U) * kByte << 8 * channel;
  return (packColour(result) & written) | (stored & ~written);
}

// Two channels at a time, with room between them for the sums.
std::uint32_t resolveColour(const std::array<std::uint32_t, 4>& samples) {
  constexpr std::uint32_t kAlternate = 0x00ff'00ff;
  const auto mean = [&](unsigned shift) {
    std::uint32_t sums = 0x0002'0002;
    for (const std::uint32_t sample : samples) sums += sample >> shift & kAlternate;
    return (sums / 4 & kAlternate) << shift;
  };
  return mean(0) | mean(8);
}

}  // namespace warploom::graphics
