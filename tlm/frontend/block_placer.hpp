#pragma once

#include <functional>
#include <optional>
#include <unordered_set>
#include <vector>

#include "tlm/base/sm_rotation.hpp"
#include "tlm/chosen_policy.hpp"
#include "tlm/config/config.hpp"
#include "tlm/isa/launch.hpp"
#include "tlm/policy/block_scheduler.hpp"

namespace warploom {

// Keeps account of one kernel's blocks on each SM and of those that have gone, asks the block
// scheduler what goes where next, and checks the answers. SMs are numbered TPC by TPC.
class BlockPlacer {
 public:
  struct Placement {
    std::uint64_t block;  // its number in row-major order
    unsigned sm;
  };
  using Reachable = std::function<bool(unsigned sm)>;

  explicit BlockPlacer(const Config& config);

  // Every kernel starts its rotation at SM 0, so that its timing does not depend on the one before.
  // The SMs are empty of the last.
  void start(const isa::Dim3& grid, unsigned blocksPerSm);
  // Beside other kernels: the rotation starts at the first of the SMs with the least load.
  void turnToLeast(const std::function<unsigned(unsigned sm)>& loadOf);

  // Reserves room for the next block on an SM that is `reachable`, unless it must wait. A block
  // that `isOverdue` waits only if no such SM has room, whatever the scheduler would like.
  std::optional<Placement> place(bool isOverdue, const Reachable& reachable);
  // For a block that the scheduler has no say in.
  void reserve(unsigned sm) { ++blocks_[sm]; }
  void release(unsigned sm) { --blocks_[sm]; }
  [[nodiscard]] unsigned blocksOn(unsigned sm) const { return blocks_[sm]; }
  [[nodiscard]] bool hasRoom(unsigned sm) const { return blocks_[sm] < blocksPerSm_; }

 private:
  class View;

  std::uint64_t nameNextBlock();

  SmRotation rotation_;
  ChosenPolicy<policy::BlockScheduler> scheduler_;
  std::vector<unsigned> blocks_;  // on each SM
  unsigned blocksPerSm_ = 0;
  unsigned turn_ = 0;

  std::uint64_t gridBlocks_ = 0;
  std::optional<std::uint64_t> next_;
  std::uint64_t namedBelow_ = 0;  // every block before this one has been named
  std::unordered_set<std::uint64_t> namedEarly_;
};

}  // namespace warploom
