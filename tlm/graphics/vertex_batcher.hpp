#pragma once

#include <algorithm>

#include "tlm/graphics/primitives.hpp"

namespace warploom::graphics {

// Gathers primitives until their vertices fill a warp. Vertices are shared within a batch only, so
// that no batch waits for another.
class VertexBatcher {
 public:
  VertexBatcher(unsigned lanes, bool reuses) : lanes_(lanes), reuses_(reuses) {}

  // False, with nothing changed, if the batch has no room for it.
  bool add(const Corners& wanted, unsigned corners) {
    if (primitives.size() == kPrimitivesPerLane * lanes_) return false;
    const std::size_t before = indices.size();
    Corners found{};
    for (unsigned i = 0; i < corners; ++i) {
      const auto known = reuses_ ? std::ranges::find(indices, wanted[i]) : indices.end();
      found[i] = known - indices.begin();
      if (known == indices.end()) indices.push_back(wanted[i]);
    }
    if (indices.size() > lanes_) {
      indices.resize(before);
      return false;
    }
    primitives.push_back(found);
    return true;
  }

  void clear() {
    indices.clear();
    primitives.clear();
  }

  std::vector<std::uint32_t> indices;  // one for each lane
  std::vector<Corners> primitives;

 private:
  // More than any mesh without repeated triangles has.
  static constexpr std::size_t kPrimitivesPerLane = 3;

  unsigned lanes_;
  bool reuses_;
};

}  // namespace warploom::graphics
