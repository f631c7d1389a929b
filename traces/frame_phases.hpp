#pragma once

#include <array>
#include <cstdint>
#include <functional>

namespace warploom {

class Gpu;

// Finishing starts when the rasteriser is done: the ROPs drain, and complete the image.
enum class FramePhase : std::uint8_t { None, Drawing, Binning, Tiles, Finishing };

inline constexpr std::array kFramePhaseNames{"none", "drawing", "binning", "tiles", "finishing"};

// Calls `began` with each phase of each frame, and at a frame's end with None.
void watchFramePhases(Gpu& gpu, const std::function<void(FramePhase)>& began);

}  // namespace warploom
