// Pictures from formulae. All but the gradient repeat without a seam.
#pragma once

#include <array>

#include "platform/scene/image.hpp"

namespace warploom::scene {

enum class PatternKind : std::uint8_t { Checker, Gradient, Discs, Bricks, Noise, Marble };

// Each texel is a mixture of the two colours.
struct Pattern {
  PatternKind kind = PatternKind::Checker;
  unsigned width = 256;
  unsigned height = 256;
  unsigned cells = 8;  // along each side
  std::array<std::array<double, 4>, 2> colours{{{0, 0, 0, 1}, {1, 1, 1, 1}}};
};

std::uint8_t toByte(double fraction);
Image makePattern(const Pattern& pattern);

}  // namespace warploom::scene
