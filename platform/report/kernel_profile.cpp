#include "platform/report/kernel_profile.hpp"

#include "platform/report/names.hpp"

namespace warploom::report {

std::vector<KernelProfile> profilesOf(const RunRecord& run, Mode mode) {
  const Config& config = run.options.config;
  std::vector<KernelProfile> profiles;
  for (const KernelTotals* kernel : run.launches.kernels(mode)) {
    profiles.push_back({.name = readableName(kernel->largest.notes.name),
                        .launches = kernel->launches,
                        .cutShort = kernel->cutShort,
                        .largest = &kernel->largest,
                        .activity = kernel->activity,
                        .figures = figuresOf(kernel->activity, config, mode),
                        .allowed = occupancyOf(config, kernel->largest.demand(config)),
                        .overlapping = kernel->overlapping});
  }
  return profiles;
}

}  // namespace warploom::report
