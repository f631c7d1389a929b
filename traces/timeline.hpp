#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "tlm/gpu.hpp"
#include "traces/frame_timeline.hpp"
#include "traces/slice_file.hpp"
#include "traces/utilisation.hpp"

namespace warploom {

// Writes a GPU's copies, kernels, blocks, frames and utilisation for Perfetto, as they happen. It
// has no process and schedules no event. Make it before time passes, and keep it while the GPU
// runs.
class Timeline {
 public:
  // `kernelName` is asked when a kernel starts. Throws std::system_error, as close() does.
  Timeline(Gpu& gpu, const std::string& path, std::uint64_t limitBytes,
           std::function<std::string()> kernelName);
  Timeline(const Timeline&) = delete;
  Timeline& operator=(const Timeline&) = delete;

  // Writes the utilisation since the last call. Call it while the simulation is paused.
  void sample();
  // What is still under way ends here, and is marked as unfinished.
  void close();

  // The time at which the file's size ended it, in units of the time resolution.
  [[nodiscard]] std::optional<std::uint64_t> limitReachedAt() const { return limitReachedAt_; }

 private:
  using Time = sc_core::sc_time;

  struct Slot {
    std::uint64_t serial = 0;
    isa::Dim3 block;
    std::optional<Slice> slice;
  };

  void startKernel(const isa::Launch& launch);
  Slot& slotOf(const isa::Launch& launch);
  void startBlock(unsigned sm, const isa::Dim3& block, const isa::Launch& launch);
  void finishBlock(unsigned sm, const isa::Dim3& block, const isa::Launch& launch);
  void startCopy(const CopyJob& job, const Time& at);
  void show(const Utilisation& utilisation, const Time& from);
  void stop();
  void stopAtLimit();

  Gpu& gpu_;
  SliceFile file_;
  EventFile::Track copies_, firstKernels_;
  FrameTimeline frames_;
  std::uint64_t limitBytes_;
  std::function<std::string()> kernelName_;
  const Time nanosecond_{1, sc_core::SC_NS};

  std::vector<Slot> kernels_;
  std::optional<Slice> copy_;
  std::vector<std::vector<Slot>> slots_;  // of each SM

  GpuCounters sampled_;
  Time sampledAt_;
  std::optional<Utilisation> shown_;

  std::optional<std::uint64_t> limitReachedAt_;
  bool isOver_ = false;
};

}  // namespace warploom
