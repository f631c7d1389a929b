#pragma once

#include <array>
#include <vector>

#include "tlm/graphics/draw.hpp"
#include "tlm/graphics/ref.hpp"

namespace warploom::graphics {

// Numbers of vertices in a batch. A line or a point uses the first ones.
using Corners = std::array<std::uint32_t, 3>;

// Shaded vertices of one draw, and the primitives between them.
struct PrimitiveBatch : Counted<PrimitiveBatch> {
  void reset(const Draw& owner, unsigned wordsPerVertex) {
    draw = &owner;
    vertexWords = wordsPerVertex;
    words.clear();
    primitives.clear();
    binPlaces.clear();
  }
  [[nodiscard]] const std::uint32_t* vertex(std::uint32_t number) const {
    return words.data() + std::size_t{number} * vertexWords;
  }

  const Draw* draw = nullptr;
  unsigned vertexWords = 0;
  std::vector<std::uint32_t> words;  // vertex after vertex
  std::vector<Corners> primitives;
  std::vector<std::uint32_t> binPlaces;  // the binner's: where it has put each vertex
};

// Finds the primitives in a run of vertices, each with its corners in the order that keeps a
// strip's winding, and its newest vertex last.
class PrimitiveFinder {
 public:
  explicit PrimitiveFinder(unsigned topology = WL_POINTS) : topology_(topology) {}

  // True if the vertex completes a primitive.
  bool add(std::uint32_t vertex, Corners& corners) {
    const unsigned count = wlCornersOf(topology_);
    const bool isStrip = topology_ == WL_LINE_STRIP || topology_ == WL_TRIANGLE_STRIP;
    recent_ = {recent_[1], recent_[2], vertex};
    ++seen_;
    if (seen_ < count || (!isStrip && seen_ % count != 0)) return false;
    corners = {};
    for (unsigned i = 0; i < count; ++i) corners[i] = recent_[3 - count + i];
    if (topology_ == WL_TRIANGLE_STRIP && seen_ % 2 == 0) std::swap(corners[0], corners[1]);
    return true;
  }

 private:
  unsigned topology_;
  std::uint64_t seen_ = 0;
  Corners recent_{};
};

}  // namespace warploom::graphics
