// The page's data on a stretch of time: a kernel, a frame or the whole run.
#pragma once

#include <span>

#include "platform/pages/document.hpp"
#include "platform/profile/profile.hpp"
#include "platform/report/cost.hpp"
#include "platform/report/figures.hpp"

namespace warploom::pages {

Json toJson(const report::Figure& figure);
Json toJson(const report::CostParts& parts);

Json stretchOf(const report::Activity& activity, Mode mode, std::span<const profile::SmLoad> sms,
               const std::vector<profile::Sample>& samples, const Config& config);

}  // namespace warploom::pages
