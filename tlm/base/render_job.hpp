#pragma once

#include "firmware/include/warploom/packets.h"
#include "firmware/include/warploom/registers.h"
#include "tlm/isa/launch.hpp"

namespace warploom {

// A frame, as the command processor hands it to the graphics pipeline.
struct RenderJob {
  WlRenderPacket packet{};

  // Why it stopped, if it did. In a shader's fault, block.x is the draw and block.y the isa::Stage.
  isa::Fault fault{};
  WlFaultKind refusal = WL_FAULT_NONE;  // BAD_DRAW or BINS_FULL, at fault.address
  const char* reason = nullptr;         // for BAD_DRAW
  bool isAborted = false;

  [[nodiscard]] bool hasFailed() const { return fault || refusal != WL_FAULT_NONE; }
};

}  // namespace warploom
