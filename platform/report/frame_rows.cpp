#include <fmt/core.h>

#include "platform/report/summary_rows.hpp"
#include "platform/report/text.hpp"

namespace warploom::report {
namespace {

using enum Counter;
using Frame = const FrameProfile&;
using Row = SummaryRow<FrameProfile>;
using Rows = std::vector<Row>;

std::string frames(Frame f) {
  if (f.cutShort != 0) return fmt::format("{} ({} cut short)", f.frames, f.cutShort);
  return f.frames == 1 ? "" : std::to_string(f.frames);
}

std::string time(Frame f) {
  if (!f.figures.timeNs) return {};
  const Figure rate = f.graphics.framesPerSecond;
  return duration(*f.figures.timeNs) +
         (rate ? fmt::format(" ({} frames/s)", threeDigits(*rate)) : "");
}

std::string primitives(Frame f) {
  const Counters& c = f.activity.counters;
  const std::string emitted =
      c[EmittedPrimitives] != 0 ? fmt::format(" ({} emitted)", quantity(c[EmittedPrimitives])) : "";
  return fmt::format("{}{}, {}", quantity(c[AssembledPrimitives]), emitted,
                     quantity(c[CulledPrimitives]));
}

Row countsRow(std::string label, Counter first, Counter second) {
  return {std::move(label), [=](Frame f) {
            return quantity(f.activity.counters[first]) + ", " +
                   quantity(f.activity.counters[second]);
          }};
}

Row figureRow(std::string label, Figure FrameFigures::* member, std::string (*show)(double)) {
  return {std::move(label), [=](Frame f) {
            const Figure figure = f.graphics.*member;
            return figure ? show(*figure) : std::string();
          }};
}

Row rateRow(std::string_view name, Figure FrameFigures::* member, double peak) {
  return {rateLabel(name, peak), [=](Frame f) { return rateCell(f.graphics.*member, peak); }};
}

Rows workRows(const Config& config) {
  const double dramPeak = peaksOf(config).dramGbPerSecond;
  return {{"frames", frames, "1"},
          {"pixels, samples, pipeline",
           [&config](Frame f) {
             return fmt::format("{}x{}, {}, {}", f.width, f.height, f.samples,
                                config.graphics.pipeline);
           }},
          {"time", time},
          figureRow("  of that, binning", &FrameFigures::binningShare, percent),
          rateRow("Gpixel/s", &FrameFigures::gigapixelsPerSecond, peakGigapixelsPerSecond(config)),
          rateRow("Mtriangle/s", &FrameFigures::megatrianglesPerSecond,
                  peakMegatrianglesPerSecond(config)),
          {rateLabel("DRAM GB/s", dramPeak),
           [=](Frame f) { return rateCell(f.figures.dramGbPerSecond, dramPeak); }},
          {"energy, power (estimates)", [](Frame f) { return energyCell(f.figures); }},
          countsRow("draws, warp instructions", Draws, WarpInstructions),
          {"primitives, culled", primitives},
          countsRow("fragments, shaded", RasterisedFragments, ShadedFragments),
          figureRow("overdraw", &FrameFigures::overdraw, threeDigits),
          figureRow("vertex reuse", &FrameFigures::vertexReuse, threeDigits),
          figureRow("quad efficiency", &FrameFigures::quadEfficiency, percent),
          {"texture hits: L1, L2", [](Frame f) { return textureHitsCell(f.activity.counters); }}};
}

}  // namespace

std::vector<SummaryRow<FrameProfile>> frameRows(const Config& config, Mode mode) {
  Rows rows = workRows(config);
  if (mode != Mode::Timed) return rows;

  const FrameFigures labels = figuresOf(FrameRecord(), config);
  rows.push_back({"DRAM traffic of the GPU",
                  [](Frame f) { return byteCount(ownDramBytes(f.activity.counters)); }});
  for (std::size_t i = 0; i < labels.traffic.size(); ++i) {
    const bool isOwn = i + 1 < labels.traffic.size();
    const auto cell = [i](Frame f) {
      const std::uint64_t bytes = f.graphics.traffic[i].bytes;
      return bytes != 0 ? byteCount(bytes) : "";
    };
    rows.push_back({fmt::format("{}{}", isOwn ? "  " : "and ", labels.traffic[i].label), cell});
  }
  // What the DRAM cannot serve is dropped, so the CPU may get less than it asks for.
  rows.push_back({fmt::format("  GB/s, of {} asked for", config.host.dramGbPerS), [](Frame f) {
                    const auto bytes = static_cast<double>(f.activity.counters[DramCpuBytes]);
                    return bytes != 0 && f.figures.timeNs ? threeDigits(bytes / *f.figures.timeNs)
                                                          : "";
                  }});
  rows.push_back({"busy", [](Frame) { return " "; }});
  for (const StageLoad& load : labels.stages) {
    const auto cell = [stage = load.stage](Frame f) {
      return shareCell(f.graphics.busyShareOf(stage));
    };
    rows.push_back({fmt::format("  {}", load.label), cell, "    -"});
  }
  rows.push_back({"SMs with no warp to run", [&config](Frame f) {
                    return shareCell(slotShare(CyclesIdle, f.activity, config));
                  }});
  return rows;
}

}  // namespace warploom::report
