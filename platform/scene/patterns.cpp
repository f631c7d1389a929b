#include "platform/scene/patterns.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace warploom::scene {
namespace {

constexpr unsigned kOctaves = 4;

double mix(double a, double b, double share) {
  return a + (b - a) * share;
}

// From 0 to 1, and the same on every host.
double hash(std::uint32_t x, std::uint32_t y) {
  std::uint32_t bits = (x + 1) * 0x9E3779B1U ^ (y + 1) * 0x85EBCA77U;
  bits = (bits ^ bits >> 15) * 0x2C1B3C6DU;
  bits = (bits ^ bits >> 12) * 0x297A2D39U;
  return (bits ^ bits >> 15) / 4294967296.0;
}

double smoothNoise(double s, double t, unsigned cells) {
  const auto x = static_cast<unsigned>(s * cells);
  const auto y = static_cast<unsigned>(t * cells);
  const auto ease = [](double f) { return f * f * (3 - 2 * f); };
  const unsigned right = x + 1 == cells ? 0 : x + 1;
  const unsigned above = y + 1 == cells ? 0 : y + 1;
  const double across = ease(s * cells - x);
  return mix(mix(hash(x, y), hash(right, y), across),
             mix(hash(x, above), hash(right, above), across), ease(t * cells - y));
}

double noise(double s, double t, unsigned cells) {
  double sum = 0;
  for (unsigned octave = 0; octave < kOctaves; ++octave) {
    sum += smoothNoise(s, t, cells << octave) / (2 << octave);
  }
  return sum / (1 - 1.0 / (1 << kOctaves));
}

double bricks(double s, double t, unsigned cells) {
  const auto row = static_cast<unsigned>(t * cells * 2);
  const double x = s * cells + (row % 2) * 0.5;
  const auto column = static_cast<unsigned>(x);
  if (x - column < 0.04 || t * cells * 2 - row < 0.08) return 0;
  return 0.65 + 0.25 * hash(column % cells, row) + 0.1 * smoothNoise(s, t, cells * 16);
}

double shareOfSecond(const Pattern& pattern, double s, double t) {
  const double x = s * pattern.cells;
  const double y = t * pattern.cells;
  switch (pattern.kind) {
    case PatternKind::Checker: return (static_cast<unsigned>(x) + static_cast<unsigned>(y)) % 2;
    case PatternKind::Gradient: return t;
    case PatternKind::Discs: {
      const double distance = std::hypot(x - std::floor(x) - 0.5, y - std::floor(y) - 0.5);
      return std::clamp((0.35 - distance) * 20 + 0.5, 0.0, 1.0);
    }
    case PatternKind::Bricks: return bricks(s, t, pattern.cells);
    case PatternKind::Noise: return noise(s, t, pattern.cells);
    default:
      return std::sqrt(
          std::abs(std::sin(std::numbers::pi * (x + y + 3 * noise(s, t, pattern.cells)))));
  }
}

}  // namespace

std::uint8_t toByte(double fraction) {
  return static_cast<std::uint8_t>(std::lround(fraction * 255));
}

Image makePattern(const Pattern& pattern) {
  Image image(pattern.width, pattern.height);
  for (unsigned y = 0; y < image.height; ++y) {
    for (unsigned x = 0; x < image.width; ++x) {
      const double share =
          shareOfSecond(pattern, (x + 0.5) / image.width, (y + 0.5) / image.height);
      for (unsigned c = 0; c < 4; ++c) {
        image.at(x, y)[c] = toByte(mix(pattern.colours[0][c], pattern.colours[1][c], share));
      }
    }
  }
  return image;
}

}  // namespace warploom::scene
