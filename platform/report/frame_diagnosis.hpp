#pragma once

#include <string>

#include "platform/report/frame_profile.hpp"

namespace warploom::report {

// A sentence on a timed frame: its busiest stage, and the figures that bear on that.
std::string diagnosisOf(const FrameProfile& frame, const Config& config);

}  // namespace warploom::report
