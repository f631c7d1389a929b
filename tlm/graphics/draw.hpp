#pragma once

#include "firmware/include/warploom/graphics.h"
#include "firmware/include/warploom/packets.h"
#include "tlm/config/config.hpp"
#include "tlm/isa/launch.hpp"

namespace warploom::graphics {

inline constexpr unsigned kPositionWords = 4;

// How a shader's warp shares out its memory.
struct WarpBytes {
  unsigned input = 0;
  unsigned output = 0;
};

// A WlDraw, with what follows from it. The derived members mean something only if whyInvalid
// agrees.
struct Draw : WlDraw {
  Draw(const WlDraw& fields, unsigned drawNumber, const WlRenderPacket& frame,
       const Config& config);

  // Why the chip cannot draw it; null if it can.
  [[nodiscard]] const char* whyInvalid(const Config& config) const;

  [[nodiscard]] bool has(unsigned stateBit) const { return (state & stateBit) != 0; }
  [[nodiscard]] bool shaderHas(unsigned flag) const { return (linkage.flags & flag) != 0; }
  [[nodiscard]] bool hasGeometryShader() const { return geometry.codeWords != 0; }
  [[nodiscard]] bool testsEarly() const { return usesDepth && !testsLate; }
  [[nodiscard]] bool readsColour() const { return has(WL_BLEND) || colourMask != 0xf; }
  // Its fragments replace what was there, whatever the shader computes.
  [[nodiscard]] bool isOpaque() const {
    return !readsColour() && !testsLate && !shaderHas(WL_SHADER_DISCARDS);
  }
  [[nodiscard]] bool needsShading() const { return colourMask != 0 || testsLate; }

  [[nodiscard]] WarpBytes vertexBytes() const;
  [[nodiscard]] WarpBytes geometryBytes() const;
  [[nodiscard]] WarpBytes fragmentBytes(unsigned primitives) const;

  unsigned number;
  unsigned lanes;  // of a warp
  isa::Launch vertexLaunch, geometryLaunch, fragmentLaunch;
  unsigned attributeRows = 0;
  unsigned attributeWords = 0;  // that memory has for a vertex
  unsigned rasterCorners;       // of the primitives that reach setup
  unsigned rasterWords;         // of their vertices
  bool usesDepth;               // or stencil
  bool testsLate;
};

}  // namespace warploom::graphics
