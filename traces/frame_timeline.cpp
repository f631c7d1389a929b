#include "traces/frame_timeline.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "tlm/graphics/rop.hpp"
#include "tlm/graphics/shader_distributor.hpp"
#include "traces/find_units.hpp"

namespace warploom {
namespace {

using graphics::ShaderJob;
using sc_core::sc_time_stamp;

constexpr unsigned kFirstStageRow = 900;  // of an SM's group, after its slots

constexpr std::array kStages{"vertex", "geometry", "pixel"};
constexpr std::array kStageTracks{"Vertices", "Geometry", "Pixels"};

unsigned stageOf(const ShaderJob& job) {
  return static_cast<unsigned>(job.launch->stage) - static_cast<unsigned>(isa::Stage::Vertex);
}

}  // namespace

FrameTimeline::FrameTimeline(Gpu& gpu, SliceFile& file, std::function<void()> wrote)
    : file_(file),
      isTiled_(gpu.config().isTiled()),
      tiles_(gpu.config().memory.partitions),
      stretches_(gpu.config().smCount()) {
  const auto calling = [this, wrote = std::move(wrote)](auto member) {
    return [this, wrote, member](const auto&... values) {
      if (isOver_) return;
      (this->*member)(values...);
      wrote();
    };
  };
  gpu.frameStarted().attach(calling(&FrameTimeline::startFrame));
  watchFramePhases(gpu, calling(&FrameTimeline::startPhase));
  gpu.frameFinished().attach(calling(&FrameTimeline::finishFrame));
  const auto& distributor = findFirst<graphics::ShaderDistributor>(gpu);
  distributor.warpStarted.attach(calling(&FrameTimeline::startWarp));
  distributor.warpFinished.attach(calling(&FrameTimeline::finishWarp));
  if (!isTiled_) return;
  for (unsigned index = 0; const graphics::Rop* rop : findAll<graphics::Rop>(gpu)) {
    rop->input.requests().left.attach(
        [number = index++, take = calling(&FrameTimeline::takeFragments)](const auto& entry) {
          take(number, *entry.payload);
        });
  }
}

void FrameTimeline::stop() {
  for (std::array<Stretch, 3>& sm : stretches_) {
    for (Stretch& stretch : sm) endStretch(stretch, SliceFile::kUnfinished);
  }
  for (std::optional<Slice>& tile : tiles_)
    file_.end(tile, sc_time_stamp(), SliceFile::kUnfinished);
  writeDraws();
  file_.end(phase_, sc_time_stamp(), SliceFile::kUnfinished);
  file_.end(frame_, sc_time_stamp(), SliceFile::kUnfinished);
  isOver_ = true;
}

void FrameTimeline::startFrame(const RenderJob& job) {
  ++frames_;
  const WlRenderPacket& packet = job.packet;
  frame_ = {file_.gpuTrack(SliceFile::kFramesRow, "Frames"), "frame", "frame", sc_time_stamp(),
            fmt::format(R"({},"size":[{},{}],"samples":{},"draws":{})", frameArgument(),
                        packet.width, packet.height, packet.samples, packet.drawCount)};
}

void FrameTimeline::finishFrame(const RenderJob& job) {
  writeDraws();
  file_.end(frame_, sc_time_stamp(), job.hasFailed() ? SliceFile::kFaulted : "");
}

void FrameTimeline::startPhase(FramePhase phase) {
  file_.end(phase_, sc_time_stamp());
  if (phase == FramePhase::None) return;
  phase_ = {file_.gpuTrack(SliceFile::kPhasesRow, "Phases"), "phase",
            kFramePhaseNames.at(static_cast<std::size_t>(phase)), sc_time_stamp(), frameArgument()};
}

void FrameTimeline::takeFragments(unsigned rop, const graphics::Placed& item) {
  std::optional<Slice>& tile = tiles_[rop];
  if (item.mark != graphics::Mark::None) {
    file_.end(tile, sc_time_stamp());
  } else if (!tile) {
    tile = {file_.gpuTrack(SliceFile::kFirstRopRow + rop, fmt::format("ROP {}", rop)), "tile",
            "tile", sc_time_stamp(),
            fmt::format(R"({},"tile":{},"corner":[{},{}])", frameArgument(), item.tileNumber,
                        item.tile.left, item.tile.bottom)};
  }
}

void FrameTimeline::startWarp(unsigned sm, const ShaderJob& job) {
  const unsigned stage = stageOf(job);
  Stretch& stretch = stretches_[sm][stage];
  if (stretch.held++ == 0) {
    stretch.warps = 0;
    stretch.slice = {file_.smTrack(sm, kFirstStageRow + stage, kStageTracks.at(stage)), "shading",
                     kStages.at(stage), sc_time_stamp(), frameArgument()};
  }
  ++stretch.warps;
  if (DrawSpan* span = spanOf(job)) {
    ++span->held;
    ++span->warps[stage];
  }
}

void FrameTimeline::finishWarp(unsigned sm, const ShaderJob& job) {
  Stretch& stretch = stretches_[sm][stageOf(job)];
  if (--stretch.held == 0) endStretch(stretch, "");
  if (DrawSpan* span = spanOf(job)) {
    --span->held;
    span->end = sc_time_stamp();
  }
}

void FrameTimeline::endStretch(Stretch& stretch, const char* moreArguments) {
  file_.end(stretch.slice, sc_time_stamp(),
            fmt::format(R"(,"warps":{}{})", stretch.warps, moreArguments));
}

FrameTimeline::DrawSpan* FrameTimeline::spanOf(const ShaderJob& job) {
  if (isTiled_ && job.launch->stage == isa::Stage::Fragment) return nullptr;
  const auto [entry, isNew] = draws_.try_emplace(job.draw->number);
  if (isNew) entry->second.start = sc_time_stamp();
  return &entry->second;
}

// Only at a frame's end is it known which warp was a draw's last. Each takes the lowest free row.
void FrameTimeline::writeDraws() {
  std::vector<sc_core::sc_time> freeAt;
  for (const auto& entry : draws_) {
    const DrawSpan& span = entry.second;
    const auto isFree = [&](const sc_core::sc_time& time) { return time <= span.start; };
    const unsigned row = std::ranges::find_if(freeAt, isFree) - freeAt.begin();
    if (row == freeAt.size()) freeAt.emplace_back();
    freeAt[row] = span.held != 0 ? sc_time_stamp() : span.end;

    std::optional slice =
        Slice{file_.gpuTrack(SliceFile::kFirstDrawRow + row, fmt::format("Draws {}", row)), "draw",
              fmt::format("draw {}", entry.first), span.start, frameArgument()};
    for (unsigned stage = 0; stage < (isTiled_ ? 2U : 3U); ++stage)
      slice->arguments += fmt::format(R"(,"{}_warps":{})", kStages.at(stage), span.warps[stage]);
    file_.end(slice, freeAt[row], span.held != 0 ? SliceFile::kUnfinished : "");
  }
  draws_.clear();
}

std::string FrameTimeline::frameArgument() const {
  return fmt::format(R"("frame":{})", frames_);
}

}  // namespace warploom
