#include "platform/report/frame_figures.hpp"

#include <algorithm>

namespace warploom::report {
namespace {

using enum Counter;

constexpr double kQuadLanes = 4;

// An SM that waits for a result, a texture or a warp could do more.
constexpr Counter kWorkingCycles[] = {CyclesIssuing,     CyclesSpBusy,        CyclesSfuBusy,
                                      CyclesDpBusy,      CyclesRegistersBusy, CyclesSharedBusy,
                                      CyclesConstantBusy};

std::vector<StageLoad> stagesOf(const FrameRecord& frame, const Config& config) {
  const Counters& c = frame.activity.counters;
  const double slotsPerSm = static_cast<double>(frame.activity.cycles) * config.sm.schedulers;
  const double ns = nanosecondsOf(frame.activity.cycles, config);
  const double coreCycles = ns * config.clock.coreMhz / 1e3;
  const double rops = config.memory.partitions;
  const auto share = [](double work, double capacity) { return ratio(work, capacity).value_or(0); };
  return {{Stage::Assembler, "assembler", "input assembler", share(c[AssemblerCycles], coreCycles)},
          {Stage::VertexShading, "vertex_shading", "vertex shading",
           share(frame.shading.vertex, slotsPerSm * vertexSmsOf(config))},
          {Stage::Setup, "setup", "setup", share(c[SetupCycles], coreCycles)},
          {Stage::Binner, "binner", "binner", share(c[BinnerCycles], coreCycles)},
          {Stage::Rasteriser, "rasteriser", "rasteriser", share(c[RasterCycles], coreCycles)},
          {Stage::DepthTest, "rop_depth", "ROPs' early tests",
           share(c[DepthCycles], coreCycles * rops)},
          {Stage::PixelShading, "pixel_shading", "pixel shading",
           share(frame.shading.pixel, slotsPerSm * pixelSmsOf(config))},
          {Stage::TextureUnits, "texture_units", "texture units",
           share(c[TexturePasses], coreCycles * config.spa.tpcs * config.texture.quads)},
          {Stage::Colour, "rop_colour", "ROPs' writes", share(c[ColourCycles], coreCycles * rops)},
          {Stage::Dram, "dram", "DRAM",
           share(c[DramReadBytes] + c[DramWriteBytes], ns * peaksOf(config).dramGbPerSecond)}};
}

SmUse smUseOf(const FrameRecord& frame, const Config& config) {
  const double cycles =
      static_cast<double>(frame.activity.cycles) * config.smCount() * config.sm.schedulers;
  const double vertex = ratio(frame.shading.vertex, cycles).value_or(0);
  const double pixel = ratio(frame.shading.pixel, cycles).value_or(0);
  const double idle = slotShare(CyclesIdle, frame.activity, config);
  return {vertex, pixel, std::max(0.0, 1 - vertex - pixel - idle), idle};
}

}  // namespace

FrameFigures figuresOf(const FrameRecord& frame, const Config& config, std::size_t count) {
  const Counters& c = frame.activity.counters;
  FrameFigures figures;
  figures.overdraw =
      ratio(c[ShadedFragments], static_cast<double>(count) * frame.width * frame.height);
  figures.vertexReuse = ratio(c[AssembledVertices], c[ShadedVertices]);
  figures.quadEfficiency = ratio(c[ShadedFragments], kQuadLanes * c[ShadedQuads]);
  if (frame.mode != Mode::Timed) return figures;

  const double ns = nanosecondsOf(frame.activity.cycles, config);
  figures.gigapixelsPerSecond = ratio(c[WrittenFragments], ns);
  figures.megatrianglesPerSecond = ratio(1e3 * c[AssembledPrimitives], ns);
  if (frame.isComplete()) figures.framesPerSecond = ratio(1e9 * count, ns);
  if (config.isTiled())
    figures.binningShare = ratio(c[BinningPhaseCycles], ns * config.clock.coreMhz / 1e3);
  figures.smUse = smUseOf(frame, config);
  figures.stages = stagesOf(frame, config);
  figures.traffic = trafficOf(c);
  return figures;
}

std::vector<TrafficKind> trafficOf(const Counters& counters) {
  const Counters& c = counters;
  std::vector<TrafficKind> kinds{{"vertex", "vertices", c[DramVertexBytes]},
                                 {"bin", "tiles' lists", c[DramBinBytes]},
                                 {"texture", "textures", c[DramTextureBytes]},
                                 {"depth", "depth", c[DramDepthBytes]},
                                 {"colour", "colour", c[DramColourBytes]}};
  std::uint64_t rest = ownDramBytes(c);
  for (const TrafficKind& kind : kinds) rest -= std::min(rest, kind.bytes);
  kinds.push_back({"other", "other", rest});
  kinds.push_back({"cpu", "the CPU's", c[DramCpuBytes]});
  return kinds;
}

// An SM that ran both kinds shares its cycles out by their instructions.
ShadingCycles shadingCyclesOf(std::span<const Counters> sms) {
  ShadingCycles cycles;
  for (const Counters& sm : sms) {
    double working = 0;
    for (const Counter cause : kWorkingCycles) working += sm[cause];
    const double vertex = sm[VertexInstructions] + sm[GeometryInstructions];
    const double each = ratio(working, vertex + sm[PixelInstructions]).value_or(0);
    cycles.vertex += each * vertex;
    cycles.pixel += each * sm[PixelInstructions];
  }
  return cycles;
}

unsigned vertexSmsOf(const Config& config) {
  return config.graphics.vertexSms != 0 ? config.graphics.vertexSms : config.smCount();
}

unsigned pixelSmsOf(const Config& config) {
  return config.smCount() - config.graphics.vertexSms;
}

double peakGigapixelsPerSecond(const Config& config) {
  return config.memory.partitions * config.rop.pixels * config.clock.coreMhz / 1e3;
}

double peakMegatrianglesPerSecond(const Config& config) {
  return config.clock.coreMhz /
         std::max(config.assembler.primitiveCycles, config.raster.setupCycles);
}

}  // namespace warploom::report
