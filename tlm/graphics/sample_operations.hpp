// What a ROP does to one sample, in either mode. Words are as surfaces hold them.
#pragma once

#include <array>
#include <span>

#include "tlm/graphics/draw.hpp"

namespace warploom::graphics {

using Colour = std::array<float, 4>;
// For each sample, the words of some pixels: a half of a block, or a quad.
using SampleWords = std::array<std::uint32_t*, WL_MAX_SAMPLES>;

// The stencil test, then the depth test, and what they write.
bool passesTests(const Draw& draw, bool isFrontFacing, std::uint32_t depth, std::uint32_t& stored);

// NaN counts as 0.
constexpr float saturated(float value) {
  if (value >= 1) return 1;
  return value > 0 ? value : 0;
}

std::uint32_t packColour(const Colour& colour);

// What a shader's colour makes of the stored one, under the draw's blending and mask.
std::uint32_t combineColours(const Draw& draw, const Colour& source, std::uint32_t stored);

// The mean of four samples.
std::uint32_t resolveColour(const std::array<std::uint32_t, 4>& samples);

}  // namespace warploom::graphics
