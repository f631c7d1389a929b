// Draws through the driver, with shaders in machine code, so that no compiler is on trial.
#pragma once

#include <deque>
#include <span>
#include <string>
#include <vector>

#include "firmware/include/warploom/graphics.h"
#include "platform/host/native_host.hpp"
#include "tlm/base/counters.hpp"
#include "tlm/isa/instruction.hpp"

namespace warploom::test {

struct Vertex {
  float x = 0, y = 0, z = 0, w = 1;  // in clip space
  float red = 1, green = 1, blue = 1, alpha = 1;
};

class GraphicsBench {
 public:
  // A G80, but for the settings.
  GraphicsBench(unsigned width, unsigned height, const std::vector<std::string>& settings = {},
                Mode mode = Mode::Timed);

  // Adds a draw that interpolates the vertices' colours, and tests and blends nothing.
  WlDraw& draw(WlTopology topology, const std::vector<Vertex>& vertices,
               const std::vector<std::uint32_t>& indices = {});
  // Over the whole screen, in one colour that is no varying.
  WlDraw& cover(float z, float red);
  WlShader shader(std::vector<isa::Instruction> code);

  // Each draws what was added, and forgets it. The second waits, and fetches the image.
  WlStatus submit();
  WlStatus render();
  [[nodiscard]] std::uint32_t pixel(unsigned x, unsigned y) const;
  [[nodiscard]] std::uint64_t count(Counter counter) const { return counters_[counter]; }
  [[nodiscard]] double coreCycles() const { return coreCycles_; }

  Config config;
  NativeHost host;
  WlRenderPacket frame{};

 private:
  std::uint64_t upload(std::span<const std::byte> bytes);

  WlBuffer memory_{};
  std::uint64_t free_ = 0;
  WlShader vertexShader_{}, positionShader_{}, fragmentShader_{};
  std::deque<WlDraw> draws_;
  std::vector<std::uint32_t> image_;
  Counters counters_;
  double coreCycles_ = 0;
};

}  // namespace warploom::test
