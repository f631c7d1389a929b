#pragma once

#include <vector>

#include "platform/report/frame_figures.hpp"

namespace warploom::report {

// All frames of one name, size and mode, taken together as one record.
struct FrameProfile : FrameRecord {
  std::size_t frames = 0;
  std::size_t cutShort = 0;  // by a fault, a reset, or the end of the run
  Figures figures{};
  FrameFigures graphics{};
};

// In the order of the first frame of each.
std::vector<FrameProfile> frameProfilesOf(const RunRecord& run);

}  // namespace warploom::report
