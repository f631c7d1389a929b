// Clipping to the near and far planes, and to a guard band far outside the screen. Within that
// band, the rasteriser leaves out what is off the screen.
#pragma once

#include <array>
#include <boost/container/static_vector.hpp>
#include <cstdint>

namespace warploom::graphics {

struct ClipVertex {
  std::array<double, 4> position{};
  std::array<double, 3> weights{};  // of the primitive's own corners
};

// Each of the six planes can add a corner to a triangle; rounding may make it look like more.
using Polygon = boost::container::static_vector<ClipVertex, 16>;

class Clipper {
 public:
  static constexpr double kGuardPixels = 16384;  // from the centre of the screen

  enum class Outcome : std::uint8_t { Inside, Cut, Outside };

  Clipper(unsigned width, unsigned height)
      : guard_{2 * kGuardPixels / width, 2 * kGuardPixels / height, 1} {}

  // A point, a line or a triangle. Neighbours are cut at the same places on their common edge.
  Outcome clip(Polygon& polygon) const;

 private:
  std::array<double, 3> guard_;  // for x, y and z, in units of w
};

}  // namespace warploom::graphics
