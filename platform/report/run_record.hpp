// What a run leaves behind, from which the summary and the statistics are made.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "platform/report/launch_archive.hpp"
#include "platform/report/launch_totals.hpp"
#include "platform/report/run_options.hpp"
#include "tlm/isa/launch.hpp"

namespace warploom::report {

// Frames that are alike in these are shown together.
struct FrameKind {
  std::string name;
  unsigned width = 0;
  unsigned height = 0;
  unsigned samples = 1;
  Mode mode = Mode::Timed;

  auto operator<=>(const FrameKind&) const = default;
};

// Shader cycles in which a scheduler issued or its units were full, summed over the schedulers.
struct ShadingCycles {
  double vertex = 0;  // and geometry
  double pixel = 0;
};

struct FrameRecord : FrameKind {
  std::uint64_t startCycle = 0;
  Activity activity;
  ShadingCycles shading;
  bool ended = false;   // false if an abort or a reset stopped it, or the run stopped first
  isa::Fault fault;     // in a shader's, block.x is the draw and block.y the isa::Stage
  std::string refusal;  // "bad_draw" or "bins_full", at fault.address; or else empty
  std::string reason;   // of a bad draw

  [[nodiscard]] bool hasFailed() const { return fault || !refusal.empty(); }
  [[nodiscard]] bool isComplete() const { return ended && !hasFailed(); }
};

struct HostUsage {
  double wallSeconds = 0;
  std::uint64_t peakMemoryBytes = 0;
  WakeUps wakeUps;
};

// The warp instructions of the SMs whose SPs are RTL.
struct RtlRecord {
  std::uint64_t operations = 0;                    // that went through it
  std::uint64_t activeLanes = 0;                   // of those
  std::map<std::string, std::uint64_t> uncovered;  // every SP opcode that it lacks
  bool hasFailed = false;                          // and so ended the run
};

// What --check found: for each kind of mistake, the places that make it and how often they did.
struct MistakeCount {
  std::uint64_t places = 0;
  std::uint64_t occurrences = 0;
};
using CheckRecord = std::map<std::string, MistakeCount>;

// What others than the recorder know about a run when it ends.
struct Verdicts {
  std::optional<RtlRecord> rtl;
  std::optional<CheckRecord> check;
  bool isPartial = false;
};

struct RunRecord {
  RunOptions options;
  LaunchTotals launches;
  Activity total;  // since time zero, so with copies and the time between kernels
  HostUsage host;
  std::optional<RtlRecord> rtl;
  std::optional<CheckRecord> check{};
  bool isPartial = false;  // a signal or --max-cycles ended the run before the program did
  std::vector<FrameRecord> frames{};
  std::string sceneName{};           // under `warploom render`
  std::optional<unsigned> device{};  // as the program counts them, if the chip is divided
  LaunchArchive archive{};           // empty unless statistics are wanted

  [[nodiscard]] bool isOfFrames() const { return !frames.empty() || !sceneName.empty(); }
  [[nodiscard]] bool isOfKernels() const { return launches.count() != 0 || !isOfFrames(); }
};

}  // namespace warploom::report
