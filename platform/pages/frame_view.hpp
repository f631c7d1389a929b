#pragma once

#include "platform/pages/code_data.hpp"
#include "platform/report/frame_profile.hpp"

namespace warploom::pages {

// The page's data on the frames of one kind.
Json frameViewOf(const report::FrameProfile& frame, const profile::Profile& profile,
                 const Config& config, CodeData& code);

}  // namespace warploom::pages
