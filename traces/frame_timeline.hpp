#pragma once

#include <array>
#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "tlm/gpu.hpp"
#include "traces/frame_phases.hpp"
#include "traces/slice_file.hpp"

namespace warploom {

namespace graphics {
struct Placed;
struct ShaderJob;
}  // namespace graphics

// The timeline's frames: their phases, draws and tiles, and each SM's work by stage.
class FrameTimeline {
 public:
  // `wrote` is called after each event, and may call stop().
  FrameTimeline(Gpu& gpu, SliceFile& file, std::function<void()> wrote);
  FrameTimeline(const FrameTimeline&) = delete;
  FrameTimeline& operator=(const FrameTimeline&) = delete;

  // What is under way ends here, and is marked as unfinished. Nothing follows.
  void stop();

 private:
  // A time in which an SM holds warps of one stage.
  struct Stretch {
    std::optional<Slice> slice;
    unsigned held = 0;
    std::uint64_t warps = 0;
  };
  // From a draw's first warp to its last.
  struct DrawSpan {
    sc_core::sc_time start, end;
    unsigned held = 0;
    std::array<std::uint64_t, 3> warps{};
  };

  void startFrame(const RenderJob& job);
  void finishFrame(const RenderJob& job);
  void startPhase(FramePhase phase);
  void takeFragments(unsigned rop, const graphics::Placed& item);
  void startWarp(unsigned sm, const graphics::ShaderJob& job);
  void finishWarp(unsigned sm, const graphics::ShaderJob& job);
  void endStretch(Stretch& stretch, const char* moreArguments);
  // Null for a pixel warp of a frame with tiles, where all draws take turns in every tile.
  DrawSpan* spanOf(const graphics::ShaderJob& job);
  void writeDraws();
  [[nodiscard]] std::string frameArgument() const;

  SliceFile& file_;
  bool isTiled_;
  bool isOver_ = false;
  std::uint64_t frames_ = 0;
  std::optional<Slice> frame_;
  std::optional<Slice> phase_;
  std::vector<std::optional<Slice>> tiles_;        // of each ROP
  std::vector<std::array<Stretch, 3>> stretches_;  // of each SM
  std::map<unsigned, DrawSpan> draws_;
};

}  // namespace warploom
