#pragma once

#include <memory>
#include <string_view>

#include "tlm/isa/warp/warp.hpp"

namespace warploom {

// Policy: which of the warps that could issue does.
class WarpScheduler {
 public:
  virtual ~WarpScheduler() = default;

  // A new warp has taken this slot.
  virtual void started(unsigned /*slot*/) {}
  // `eligible` is not empty.
  virtual unsigned pick(isa::WarpMask eligible) = 0;
};

std::unique_ptr<WarpScheduler> makeWarpScheduler(std::string_view name);

}  // namespace warploom
