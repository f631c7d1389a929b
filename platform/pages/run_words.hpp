// What the page of a run says in sentences.
#pragma once

#include <string>
#include <vector>

#include "platform/report/frame_profile.hpp"
#include "platform/report/kernel_profile.hpp"

namespace warploom::pages {

std::string subtitleOf(const report::RunRecord& run);

// What a reader must know before trusting the figures.
std::vector<std::string> noticesOf(const report::RunRecord& run);

std::string sentenceOf(const report::KernelProfile& kernel, const Config& config);
std::string sentenceOf(const report::FrameProfile& frame, const Config& config);

}  // namespace warploom::pages
