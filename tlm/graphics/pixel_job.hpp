#pragma once

#include "tlm/graphics/sample_operations.hpp"
#include "tlm/graphics/shader_queue.hpp"
#include "tlm/isa/lanes/lanes.hpp"

namespace warploom::graphics {

// A bit for each sample of a quad: four times the sample's number, plus the pixel's.
using QuadMask = std::uint16_t;

constexpr unsigned pixelsOf(QuadMask mask) {
  return (mask | mask >> 4 | mask >> 8 | mask >> 12) & 0xfU;
}

// A warp of quads from one draw.
struct PixelJob : ShaderJob {
  static constexpr std::size_t kMostQuads = isa::kMaxLanes / 4;

  struct Quad {
    std::uint16_t x, y;
    QuadMask covered;
    std::uint16_t shape;  // among the job's
    unsigned tileBuffer;
  };

  // Lays the quads and their planes out for the shader.
  void close();

  // What the shader has left.
  [[nodiscard]] QuadMask survivors(std::size_t quad) const;
  [[nodiscard]] Colour colourOf(unsigned lane) const;
  [[nodiscard]] std::uint32_t depthOf(unsigned lane) const;

  boost::container::static_vector<Quad, kMostQuads> quads;
  boost::container::static_vector<Ref<Shape>, kMostQuads> shapes;

 private:
  [[nodiscard]] std::uint32_t output(unsigned row, unsigned lane) const {
    // The table of quads is as long as a row.
    return word((1 + row) * draw->lanes + lane);
  }
};

}  // namespace warploom::graphics
