#include "platform/check/shader_listing.hpp"

#include <fmt/core.h>

#include <ranges>

#include "platform/report/text.hpp"
#include "tlm/spa/sm.hpp"

namespace warploom::check {
namespace {

constexpr std::size_t kMostGroups = 12;

}  // namespace

void ShaderListing::add(Sm& sm, const Examination* examination) {
  for (const WarpView& view : sm.warps()) {
    const isa::Warp& warp = *view.warp;
    const isa::Launch& launch = *warp.block->launch;
    const bool spins = examination != nullptr && examination->warp(warp.slot).isCertain();
    const isa::Pc pc = spins ? examination->warp(warp.slot).firstPc() : warp.path.pc;
    Group& group = groups_[{!spins, warp.block->index.x, launch.stage,
                            atlas_.kernelAt(launch.codeAddress).lineAt(pc)}];
    ++group.warps;
    group.sms.insert(warp.block->sm);
  }
}

std::string ShaderListing::text() const {
  if (groups_.empty()) return "\n  no shader has a warp on the SMs";
  std::string text;
  for (const auto& [place, group] : groups_ | std::views::take(kMostGroups)) {
    text += fmt::format("\n  {} {}{} at {}, in the {} shader of {}, on SM {}",
                        report::counted(group.warps, "warp", "warps"), place.runs ? "run" : "spin",
                        group.warps == 1 ? "s" : "", place.line, isa::stageName(place.stage),
                        atlas_.nameOfDraw(place.draw), *group.sms.begin());
    if (group.sms.size() > 1)
      text += " and " + report::counted(group.sms.size() - 1, "other", "others");
  }
  if (groups_.size() > kMostGroups)
    text += fmt::format("\n  and warps at {} other places", groups_.size() - kMostGroups);
  return text;
}

}  // namespace warploom::check
