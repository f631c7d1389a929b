// What a frame cost, derived from counters and keys. docs/statistics.md has the definitions.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "platform/report/figures.hpp"

namespace warploom::report {

enum class Stage : std::uint8_t {
  Assembler,
  VertexShading,
  Setup,
  Binner,
  Rasteriser,
  DepthTest,
  PixelShading,
  TextureUnits,
  Colour,
  Dram,
};

struct StageLoad {
  Stage stage;
  std::string_view name;  // as in the statistics
  std::string_view label;
  double busyShare = 0;  // of the frame's time
};

struct TrafficKind {
  std::string_view name;  // as in the statistics
  std::string_view label;
  std::uint64_t bytes = 0;
};

// Shares of all SMs' cycles, which add up to 1.
struct SmUse {
  double vertex = 0;
  double pixel = 0;
  double waiting = 0;
  double idle = 0;
};

struct FrameFigures {
  Figure overdraw;        // shaded fragments for each pixel
  Figure vertexReuse;     // corners of primitives for each vertex that was shaded
  Figure quadEfficiency;  // shaded fragments over the lanes of their quads

  // The rest are empty in fast mode.
  Figure gigapixelsPerSecond;
  Figure megatrianglesPerSecond;
  Figure framesPerSecond;
  Figure binningShare;  // of the time, with tiles
  std::optional<SmUse> smUse;
  std::vector<StageLoad> stages;     // in the order of Stage
  std::vector<TrafficKind> traffic;  // of DRAM; the last is the CPU's

  [[nodiscard]] double busyShareOf(Stage stage) const {
    return stages.at(static_cast<std::size_t>(stage)).busyShare;
  }
};

// `frame` may hold the sum of `count` frames of one size.
FrameFigures figuresOf(const FrameRecord& frame, const Config& config, std::size_t count = 1);

std::vector<TrafficKind> trafficOf(const Counters& counters);

// From what each SM counted during a frame.
ShadingCycles shadingCyclesOf(std::span<const Counters> sms);

// The SMs that may take such work.
unsigned vertexSmsOf(const Config& config);
unsigned pixelSmsOf(const Config& config);

double peakGigapixelsPerSecond(const Config& config);
double peakMegatrianglesPerSecond(const Config& config);

}  // namespace warploom::report
