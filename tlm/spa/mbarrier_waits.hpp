#pragma once

#include <array>
#include <optional>
#include <utility>

#include "tlm/config/config.hpp"
#include "tlm/spa/scoreboard.hpp"

namespace warploom {

// Which warps sleep at a try_wait. One sleeps until its phase ends or its time is up, and then
// issues the instruction.
class MbarrierWaits {
 public:
  explicit MbarrierWaits(const Config& config) : config_(config) {}

  // For a Try that is about to issue.
  std::optional<Wait> suspend(const isa::Decoded& decoded, const isa::Warp& warp,
                              isa::LaneMask mask, Cycle now);
  // A phase of one of the block's mbarriers has ended.
  void noticeEnd(const isa::Block& block);
  isa::WarpMask takeWoken() { return std::exchange(woken_, 0); }

 private:
  struct Sleeper {
    bool hasSlept = false;  // at the instruction that is next
    std::uint32_t mbarrier = 0;
    std::uint32_t phase = 0;
    // The path that failed last, and how often in a row.
    isa::Pc pc = isa::kNoPc;
    isa::LaneMask lanes = 0;
    unsigned failures = 0;
  };

  [[nodiscard]] Cycle longestSleep(std::uint32_t hintNs) const;

  const Config& config_;
  std::array<Sleeper, isa::kMaxWarps> sleepers_{};
  isa::WarpMask asleep_ = 0;
  isa::WarpMask woken_ = 0;
};

}  // namespace warploom
