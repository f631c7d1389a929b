// What the summary says of a kernel or a frame, line by line.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "platform/report/frame_profile.hpp"
#include "platform/report/kernel_profile.hpp"

namespace warploom::report {

template <class Profile>
struct SummaryRow {
  std::string label;
  // Empty if there is nothing to say; a row of empty cells is left out.
  std::function<std::string(const Profile&)> cell;
  std::string_view blank = "-";  // stands for an empty cell
};

// The rows keep a reference to the configuration.
std::vector<SummaryRow<KernelProfile>> kernelRows(const Config& config, Mode mode);
std::vector<SummaryRow<FrameProfile>> frameRows(const Config& config, Mode mode);

// What the two have alike.
std::string rateLabel(std::string_view name, double peak);
std::string rateCell(const Figure& rate, double peak);
std::string shareCell(double share);  // with a bar
std::string energyCell(const Figures& figures);
std::string textureHitsCell(const Counters& counters);

}  // namespace warploom::report
