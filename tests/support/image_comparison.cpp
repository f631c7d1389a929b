#include <cmath>
#include <stdexcept>

#include "tests/support/mesa_renderer.hpp"

namespace warploom::test {
namespace {

std::size_t pixelsIn(const scene::Image& a, const scene::Image& b) {
  if (a.width != b.width || a.height != b.height || a.bytes.empty()) {
    throw std::invalid_argument("the images are empty, or differ in size");
  }
  return a.bytes.size() / 4;
}

}  // namespace

double shareWithin(const scene::Image& a, const scene::Image& b, unsigned steps,
                   Channels channels) {
  const std::size_t pixels = pixelsIn(a, b);
  std::size_t near = 0;
  for (std::size_t i = 0; i < pixels * 4; i += 4) {
    bool isNear = true;
    for (unsigned c = 0; c < static_cast<unsigned>(channels); ++c) {
      isNear &= static_cast<unsigned>(std::abs(a.bytes[i + c] - b.bytes[i + c])) <= steps;
    }
    near += isNear;
  }
  return static_cast<double>(near) / static_cast<double>(pixels);
}

double psnr(const scene::Image& a, const scene::Image& b, Channels channels) {
  const std::size_t pixels = pixelsIn(a, b);
  const auto count = static_cast<unsigned>(channels);
  double squares = 0;
  for (std::size_t i = 0; i < pixels * 4; i += 4) {
    for (unsigned c = 0; c < count; ++c) {
      const int difference = a.bytes[i + c] - b.bytes[i + c];
      squares += difference * difference;
    }
  }
  if (squares == 0) return HUGE_VAL;
  return 10 * std::log10(255.0 * 255.0 * static_cast<double>(pixels * count) / squares);
}

}  // namespace warploom::test
