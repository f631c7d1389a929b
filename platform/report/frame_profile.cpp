#include "platform/report/frame_profile.hpp"

#include <map>

namespace warploom::report {

std::vector<FrameProfile> frameProfilesOf(const RunRecord& run) {
  std::vector<FrameProfile> profiles;
  std::map<FrameKind, std::size_t> positions;
  for (const FrameRecord& frame : run.frames) {
    const auto [position, isNew] = positions.try_emplace(frame, profiles.size());
    if (isNew) profiles.push_back({frame});
    FrameProfile& profile = profiles[position->second];
    ++profile.frames;
    if (!frame.isComplete()) ++profile.cutShort;
    if (isNew) continue;
    profile.activity += frame.activity;
    profile.shading.vertex += frame.shading.vertex;
    profile.shading.pixel += frame.shading.pixel;
    profile.ended = profile.cutShort == 0;
  }
  for (FrameProfile& profile : profiles) {
    profile.figures = figuresOf(profile.activity, run.options.config, profile.mode);
    profile.graphics = figuresOf(profile, run.options.config, profile.frames);
  }
  return profiles;
}

}  // namespace warploom::report
