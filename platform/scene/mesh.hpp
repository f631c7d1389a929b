#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "firmware/include/warploom/graphics.h"

namespace warploom::scene {

// In the order of their locations. A mesh's other attributes have the locations after these.
inline constexpr std::array<std::string_view, 5> kStandardAttributes{
    "position", "normal", "texcoord", "colour", "tangent"};

struct Attribute {
  std::string name;
  unsigned components = 0;    // 1 to 4
  std::vector<float> values;  // vertex after vertex
};

struct Mesh {
  std::string name;
  WlTopology topology = WL_TRIANGLES;
  std::uint32_t vertexCount = 0;
  std::vector<Attribute> attributes;
  std::vector<std::uint32_t> indices;  // if there are none, the vertices are taken in order

  // What a draw of it takes: indices, or else vertices.
  [[nodiscard]] std::uint32_t count() const {
    return indices.empty() ? vertexCount : static_cast<std::uint32_t>(indices.size());
  }

  [[nodiscard]] const Attribute* find(std::string_view attributeName) const {
    for (const Attribute& attribute : attributes) {
      if (attribute.name == attributeName) return &attribute;
    }
    return nullptr;
  }
};

}  // namespace warploom::scene
