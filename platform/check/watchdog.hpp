// Finds out when a kernel or a frame spins: each warp repeats itself or waits at a barrier, no
// memory changes and no transfer is under way. To cost next to nothing it looks seldom, and at one
// SM before all.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "platform/check/atlas.hpp"
#include "platform/check/examination.hpp"

namespace warploom {
class Gpu;
}

namespace warploom::check {

class Watchdog {
 public:
  Watchdog(Gpu& gpu, std::vector<Sm*> sms, Atlas& atlas);

  // The rest is for between steps of the simulation.
  void look();
  // It stays so until the GPU is given work or `doubt` is called.
  [[nodiscard]] bool hasFoundSpin() const { return stage_ == Stage::Proved && !isDisturbed_; }
  // Differs for each kernel and frame.
  [[nodiscard]] std::uint64_t workSerial() const { return workSerial_; }
  // For when the host may have written to memory.
  void doubt() { isDisturbed_ = true; }
  // From now on it only gathers what a listing can show.
  void prepareListing();

  // " in kernel NAME", " in kernels A, B" or " in a frame", and the lines about its warps; empty if
  // neither runs.
  [[nodiscard]] std::string workClause() const;
  [[nodiscard]] std::string listing() const;

 private:
  enum class Stage : std::uint8_t { Resting, Scouting, Proving, Proved, Gathering };

  struct Running {
    const isa::Launch* launch;
    const KernelView* kernel;
    std::uint64_t startedBlocks = 0;
  };

  void startWork();
  Running& runningOf(const isa::Launch& launch);
  std::unique_ptr<Examination> examine(Sm& sm, bool notesReads);
  [[nodiscard]] bool hasWork() const { return !running_.empty() || isInFrame_; }
  [[nodiscard]] bool hasWarps() const;
  [[nodiscard]] std::uint64_t instructions() const;
  [[nodiscard]] bool isDue(Cycle now) const;
  void scout(Cycle now);
  void examineAll();
  void judge(Cycle now);
  void rest(Cycle now);

  Gpu& gpu_;
  std::vector<Sm*> sms_;
  Atlas& atlas_;
  Cycle step_;      // the shortest examination
  Cycle quietFor_;  // the shortest proof

  std::vector<Running> running_;  // oldest first
  bool isInFrame_ = false;
  // An examination needs no notes on a shader's code.
  const KernelView anyShader_{toolchain::Kernel{}};
  std::uint64_t workSerial_ = 0;
  unsigned copies_ = 0;
  Cycle copiedUntil_ = 0;     // in fast mode a copy reports its end ahead of time
  bool isDisturbed_ = false;  // something has happened that is no part of a spin
  bool hasNewBlocks_ = false;

  Stage stage_ = Stage::Resting;
  Cycle since_ = 0;
  Cycle patience_ = 0;
  std::uint64_t instructionsThen_ = 0;
  unsigned attempts_ = 0;
  std::size_t suspect_ = 0;                                 // the SM that was last seen to move
  std::vector<std::unique_ptr<Examination>> examinations_;  // of that, or of all
};

}  // namespace warploom::check
