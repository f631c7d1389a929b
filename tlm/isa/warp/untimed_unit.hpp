#pragma once

#include <memory>

#include "tlm/isa/warp/access.hpp"
#include "tlm/isa/warp/execute.hpp"

namespace warploom::isa {

// Everything outside the SM, by virtual address.
class GlobalMemory {
 public:
  virtual ~GlobalMemory() = default;
  virtual Fault perform(const Access& access) = 0;
  // Memory around the address that may be used in place until the next call, if there is any.
  virtual Window windowAt(std::uint64_t /*address*/, bool /*forWriting*/) { return {}; }
};

// Fast mode's stand-in for the tensor cores, or for what copies asynchronously. An asynchronous
// operation takes effect as late as it may, so a program that does not wait for it goes wrong.
class UntimedUnit {
 public:
  struct Outcome {
    Fault fault{};           // its thread is a lane
    bool endsSlice = false;  // the warp waits for others
  };

  virtual ~UntimedUnit() = default;

  // For some lanes of the warp's path. The caller moves the path on.
  virtual Outcome execute(const Decoded& decoded, Warp& warp, LaneMask mask) = 0;
  // Completes the warp's operations of that kind, but for those in the latest `spared` groups.
  virtual Fault await(Warp& warp, Group kind, unsigned spared) = 0;
  // Completes all that the warp has left.
  virtual Fault finish(Warp& warp) = 0;
  // Whether the warp's latest wait also needs other warps to get that far.
  [[nodiscard]] virtual bool holdsBack(const Warp& /*warp*/) const { return false; }
};

std::unique_ptr<UntimedUnit> makeUntimedMatrices(InstructionCounts& counts);
std::unique_ptr<UntimedUnit> makeUntimedCopies(GlobalMemory& memory);

}  // namespace warploom::isa
