#include "platform/report/frame_diagnosis.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "platform/report/counter_table.hpp"
#include "platform/report/text.hpp"

namespace warploom::report {
namespace {

using enum Counter;

// A stage that is busy for less is not called the limit.
constexpr double kLimitingShare = 0.5;
// A figure is worth a remark when it is worse than this.
constexpr double kPoorShare = 0.75;
constexpr double kNotableShare = 0.25;

using Remarks = std::vector<std::string>;

bool isShading(Stage stage) {
  return stage == Stage::VertexShading || stage == Stage::PixelShading;
}

// In a unified array both kinds of shading load the same SMs, so they count as one, which is named
// after the larger.
std::vector<StageLoad> busiestFirst(const FrameFigures& figures, const Config& config) {
  std::vector<StageLoad> loads = figures.stages;
  if (config.graphics.vertexSms == 0) {
    const double vertex = figures.busyShareOf(Stage::VertexShading);
    const double pixel = figures.busyShareOf(Stage::PixelShading);
    const Stage lesser = vertex > pixel ? Stage::PixelShading : Stage::VertexShading;
    std::erase_if(loads, [&](const StageLoad& load) { return load.stage == lesser; });
    std::ranges::find_if(loads, isShading, &StageLoad::stage)->busyShare = vertex + pixel;
  }
  std::ranges::sort(loads, {},
                    [](const StageLoad& load) { return std::pair(-load.busyShare, load.stage); });
  return loads;
}

std::string subjectOf(const StageLoad& load) {
  const bool isBare =
      isShading(load.stage) || load.stage == Stage::Setup || load.stage == Stage::Dram;
  return (isBare ? "" : "the ") + std::string(load.label);
}

Remarks onShading(const StageLoad& load, const FrameProfile& frame, const Config& config) {
  const FrameFigures& figures = frame.graphics;
  const bool isVertex = load.stage == Stage::VertexShading;
  const std::string vertex = percent(figures.busyShareOf(Stage::VertexShading));
  const std::string pixel = percent(figures.busyShareOf(Stage::PixelShading));
  Remarks remarks{
      config.graphics.vertexSms == 0
          ? fmt::format("the SMs spend {} of its time on vertices and {} on pixels", vertex, pixel)
          : fmt::format(
                "vertices keep their {} busy for {} of its time, and pixels their {} for {}",
                counted(vertexSmsOf(config), "SM", "SMs"), vertex, pixelSmsOf(config), pixel)};
  if (isVertex) {
    remarks.push_back(
        fmt::format("a shaded vertex serves {:.1f} corners", figures.vertexReuse.value_or(0)));
    return remarks;
  }
  remarks.push_back(fmt::format("overdraw is {:.2f}", figures.overdraw.value_or(0)));
  if (figures.quadEfficiency.value_or(1) < kPoorShare) {
    remarks.push_back(
        fmt::format("only {} of its quads' lanes are covered", percent(*figures.quadEfficiency)));
  }
  return remarks;
}

Remarks onDram(const StageLoad& load, const FrameProfile& frame) {
  const Counters& c = frame.activity.counters;
  const double all = c[DramReadBytes] + c[DramWriteBytes];
  const TrafficKind most = std::ranges::max(frame.graphics.traffic, {}, &TrafficKind::bytes);
  return {fmt::format("it runs at {} of its peak, and {} of its traffic is {}",
                      percent(load.busyShare), percent(most.bytes / all), most.label)};
}

Remarks onFixedFunction(const StageLoad& load, const FrameProfile& frame) {
  const Counters& c = frame.activity.counters;
  const auto work = [&] {
    switch (load.stage) {
      case Stage::Binner: return quantity(c[BinEntries]) + " entries in the tiles' lists";
      case Stage::Rasteriser:
      case Stage::DepthTest: return quantity(c[RasterisedFragments]) + " fragments";
      case Stage::TextureUnits: return quantity(c[TexturePasses]) + " passes of quads";
      case Stage::Colour: return quantity(c[ShadedQuads]) + " quads";
      default: return quantity(c[AssembledPrimitives]) + " primitives";
    }
  };
  return {fmt::format("{} take {} of its time", work(), percent(load.busyShare))};
}

// No stage is full, so what matters is what the SMs wait for.
Remarks onWaiting(const FrameProfile& frame, const Config& config) {
  const auto shareOf = [&](const CounterInfo& cause) {
    const bool isWait = cause.counter >= CyclesDependency && cause.counter != CyclesIdle;
    return isWait ? slotShare(cause.counter, frame.activity, config) : 0;
  };
  Remarks remarks{fmt::format("{} of the issue slots have no warp to run",
                              percent(slotShare(CyclesIdle, frame.activity, config)))};
  const CounterInfo wait = std::ranges::max(issueSlotCauses(), {}, shareOf);
  if (shareOf(wait) >= kNotableShare / 2)
    remarks.push_back(fmt::format("{} are spent {}", percent(shareOf(wait)), wait.label));
  return remarks;
}

}  // namespace

std::string diagnosisOf(const FrameProfile& frame, const Config& config) {
  const std::vector<StageLoad> loads = busiestFirst(frame.graphics, config);
  const StageLoad& first = loads[0];
  const StageLoad& second = loads[1];
  std::string opening = "is limited most by " + subjectOf(first);
  Remarks remarks;
  if (first.busyShare < kLimitingShare) {
    opening = "is limited by latency, or by different stages in turn";
    remarks = onWaiting(frame, config);
    remarks.insert(remarks.begin(), fmt::format("none is busier than {}, at {}", subjectOf(first),
                                                percent(first.busyShare)));
  } else {
    remarks = isShading(first.stage)       ? onShading(first, frame, config)
              : first.stage == Stage::Dram ? onDram(first, frame)
                                           : onFixedFunction(first, frame);
    if (second.busyShare >= kLimitingShare) {
      remarks.push_back(
          fmt::format("next is {}, at {}", subjectOf(second), percent(second.busyShare)));
    }
  }
  if (const double binning = frame.graphics.binningShare.value_or(0); binning >= kNotableShare)
    remarks.push_back(fmt::format("{} of its time passes before the first tile", percent(binning)));
  return fmt::format("{} {}: {}.", frame.name, opening, fmt::join(remarks, "; "));
}

}  // namespace warploom::report
