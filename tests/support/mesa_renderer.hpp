// A second opinion on a frame, from Mesa's software renderer.
#pragma once

#include "platform/scene/scene.hpp"

namespace warploom::test {

// Throws std::runtime_error with Mesa's log if it refuses a shader. Cube maps are not seamless. A
// quad has one level of detail, and Mesa's rough logarithm makes it up to 0.043 too low.
scene::Image renderWithMesa(const scene::Scene& scene);

enum class Channels : std::uint8_t { Rgb = 3, Rgba = 4 };

// These throw if the sizes differ.
// The share of pixels, from 0 to 1, in which no channel differs by more than `steps` of 255.
double shareWithin(const scene::Image& a, const scene::Image& b, unsigned steps,
                   Channels channels = Channels::Rgb);
// In decibels; infinite for equal images.
double psnr(const scene::Image& a, const scene::Image& b, Channels channels = Channels::Rgb);

}  // namespace warploom::test
