#include "platform/report/launch_totals.hpp"

#include <algorithm>

namespace warploom::report {
namespace {

bool isCutShort(const LaunchRecord& launch) {
  return launch.fault || !launch.ended;
}

bool outranks(const LaunchRecord& a, const LaunchRecord& b) {
  const std::uint64_t ofA = a.activity.counters[Counter::WarpInstructions];
  const std::uint64_t ofB = b.activity.counters[Counter::WarpInstructions];
  return ofA != ofB ? ofA > ofB : a.index < b.index;
}

void addTo(KernelTotals& kernel, const LaunchRecord& launch) {
  const bool isNew = kernel.launches++ == 0;
  if (isNew || launch.index < kernel.firstIndex) kernel.firstIndex = launch.index;
  if (isNew || outranks(launch, kernel.largest)) kernel.largest = launch;
  if (launch.mostAtOnce > 1) ++kernel.overlapping;
  if (isCutShort(launch)) ++kernel.cutShort;
  kernel.activity += launch.activity;
}

}  // namespace

void LaunchTotals::add(const LaunchRecord& launch) {
  addTo(kernels_[{launch.notes.name, launch.mode}], launch);
  ++count_;
  if (launch.mostAtOnce > 1) ++overlapping_;
  if (launch.mode == Mode::Timed) {
    ++timed_;
    timedChipCycles_ += launch.activity.chipCycles();
  }
  if (isCutShort(launch) && (!firstCutShort_ || launch.index < firstCutShort_->index))
    firstCutShort_ = launch;
}

std::vector<const KernelTotals*> LaunchTotals::kernels(Mode mode) const {
  std::vector<const KernelTotals*> found;
  for (const auto& [key, kernel] : kernels_) {
    if (key.second == mode) found.push_back(&kernel);
  }
  std::ranges::sort(found, {}, &KernelTotals::firstIndex);
  return found;
}

}  // namespace warploom::report
